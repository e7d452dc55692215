package jvm

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// sourceRoot returns the folders that lead to a file's package, so that a package's name is never
// taken for a part of the layout.
func sourceRoot(file, pkg string) []string {
	folders := strings.Split(path.Dir(file), "/")
	names := strings.Split(pkg, ".")
	// The workspace may start inside the package, and a file may lie in the wrong folder.
	for len(folders) > 0 && len(names) > 0 && folders[len(folders)-1] == names[len(names)-1] {
		folders, names = folders[:len(folders)-1], names[:len(names)-1]
	}
	return folders
}

func isOutputName(folder string) bool { return folder == "target" || folder == "build" }

// isOutput tells whether a source root lies in a build's output. Below src, such a name is a
// package. Above it, it is a module or a group of them: the walk has left out those of a build.
func isOutput(root []string) bool {
	if slices.Contains(root, "src") {
		return false
	}
	return slices.ContainsFunc(root, isOutputName)
}

var resourceFolder = regexp.MustCompile(`(^|/)src/[^/]+/resources[^/]*/`)

// isData tells whether a source file is one that the build does not compile, such as the input of a parser's test.
func isData(file string) bool { return resourceFolder.MatchString(file) }

// testFolder matches names such as test, integrationTest, testFixtures, src-test and it.
var testFolder = regexp.MustCompile(`(^|[-_.])([tT]ests?|its?|e2e|tst|javatests|jmh|i[nt]*tests?)($|[-_.A-Z0-9])|[a-z0-9]Tests?($|[-_.A-Z0-9])`)

// isTest goes by the layout, and by content where the layout does not tell.
func isTest(root []string, u *Unit) bool {
	for i := len(root) - 2; i >= 0; i-- {
		if root[i] == "src" && root[i+1] == "main" {
			return false
		}
		if root[i] == "src" && testFolder.MatchString(root[i+1]) {
			return true
		}
	}
	for i, folder := range root {
		// Higher up a name like test-runner may be a module's, and "it" a language's.
		if folder == "test" || folder == "tests" || i == len(root)-1 && testFolder.MatchString(folder) {
			return true
		}
	}
	return holdsTests(u)
}

var (
	testAnnotations = []string{"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory", "Property"}
	testLibraries   = []string{"org.junit.", "junit.framework.", "org.testng.", "org.assertj.", "org.mockito.", "net.jqwik.", "kotlin.test.", "io.kotest.", "io.mockk."}
	testClassName   = regexp.MustCompile(`(Tests?|TestCase|TestBase|[a-z]IT)$`)
)

func holdsTests(u *Unit) bool {
	for _, i := range u.Imports {
		if slices.ContainsFunc(testLibraries, func(library string) bool { return strings.HasPrefix(i.From+".", library) }) {
			return true
		}
	}
	for _, c := range u.Classes {
		if len(c.Supers) > 0 && c.Supers[0].Name == "junit.framework.TestCase" {
			return true
		}
		// One that only inherits its tests needs no import.
		if len(c.Supers) > 0 && testClassName.MatchString(c.Declared) && isTestBase(LastName(c.Supers[0].Name)) {
			return true
		}
		for _, m := range c.Methods {
			if _, ok := Annotated(m.Annotations, "Test", "ParameterizedTest"); ok {
				return true
			}
		}
	}
	return false
}

// isTestBase accepts AbstractCartTest and TestBase. BloodTest extends LabTest is no sign of a test.
func isTestBase(name string) bool {
	return strings.HasSuffix(name, "TestCase") || strings.Contains(name, "Test") && (strings.Contains(name, "Base") || strings.HasPrefix(name, "Abstract"))
}
