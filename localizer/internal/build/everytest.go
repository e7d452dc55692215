package build

import (
	"regexp"
	"slices"
)

var (
	surefirePlugin = regexp.MustCompile(`(?s)maven-surefire-plugin.*?</plugin>`)
	testChoice     = regexp.MustCompile(`<(surefire\.)?(includes|excludes|includesFile|excludesFile|groups|excludedGroups|suiteXmlFiles?|test|\w+JUnit5Engines)[ >]`)
)

// RunsEveryTest reports whether a Maven module leaves the choice of its tests to Surefire, as far
// as its pom and the parents beside it tell.
func RunsEveryTest(module string) bool {
	return !slices.ContainsFunc(readReactor(module).poms, func(p *pom) bool {
		return slices.ContainsFunc(surefirePlugin.FindAllString(p.text, -1), testChoice.MatchString)
	})
}
