package junit

import "strings"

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

// asksForAll reads <properties>, and reports whether they are those of a JVM that Surefire started
// with no filter. Maven hands that JVM the properties of its command line.
func (p *parser) asksForAll(e *element) bool {
	surefire, filtered := false, false
	for property := range p.children(e, nil) {
		name := property.attr("name")
		surefire = surefire || name == "surefire.test.class.path"
		filtered = filtered || property.attr("value") != "" && isFilter(name)
	}
	return surefire && !filtered
}

func isFilter(name string) bool {
	for _, prefix := range frameworkFilters {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return filters[strings.TrimPrefix(strings.TrimPrefix(name, "surefire."), "failsafe.")]
}
