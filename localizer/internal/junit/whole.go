package junit

import (
	"regexp"
	"strings"
)

// filters are the properties by which Surefire and Failsafe run fewer tests, without the prefix
// "surefire." or "failsafe." that some have.
var filters = map[string]bool{
	"test": true, "it.test": true, "groups": true, "excludedGroups": true,
	"includes": true, "excludes": true, "includesFile": true, "excludesFile": true,
	"suiteXmlFiles": true, "includeJUnit5Engines": true, "excludeJUnit5Engines": true,
	"skipAfterFailureCount": true, "testnames": true,
}

// frameworkFilters start the properties by which a framework itself leaves tests out.
var frameworkFilters = []string{"cucumber.filter.", "cucumber.features", "cucumber.options", "cucumber.execution.limit", "karate.options"}

// properties reads <properties>. Maven hands the JVM that Surefire starts those of its command line.
func (p *parser) properties(e *element) {
	classPath, filtered := "", false
	for property := range p.children(e, nil) {
		name, value := property.attr("name"), property.attr("value")
		if name == "surefire.test.class.path" {
			classPath = value
		}
		filtered = filtered || value != "" && isFilter(name)
	}
	p.report.run.Whole = classPath != "" && !filtered
	p.onlyJUnit4 = classPath != "" && !laterFrameworks.MatchString(classPath)
}

// laterFrameworks matches a class path that holds, or in its lost middle may hold, TestNG or the JUnit Platform.
var laterFrameworks = regexp.MustCompile(`testng-\d|junit-platform-|` + regexp.QuoteMeta(elision))

func isFilter(name string) bool {
	for _, prefix := range frameworkFilters {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return filters[strings.TrimPrefix(strings.TrimPrefix(name, "surefire."), "failsafe.")]
}
