package junit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// workspace creates the files, and the links written as "link -> target".
func workspace(t *testing.T, paths ...string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "my [wörk]")
	for _, path := range paths {
		link, target, isLink := strings.Cut(path, " -> ")
		switch {
		case isLink:
			if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
				t.Skipf("no symbolic links here: %v", err)
			}
		case strings.HasSuffix(path, "pom.xml"):
			create(t, root, file{path, "<project/>", 0})
		default:
			create(t, root, file{path, "<testsuite/>", 0})
		}
	}
	return root
}

func relative(root string, paths []string) (out []string) {
	for _, path := range paths {
		out = append(out, filepath.ToSlash(strings.ReplaceAll(path, root+string(filepath.Separator), "")))
	}
	return out
}

func TestDiscover(t *testing.T) {
	reports := []string{
		"target/surefire-reports/any name.xml",
		"target/surefire-reports/junitreports/TEST-a.xml",
		"target/failsafe-reports/TEST-a.xml",
		"target/open-test-report.xml",
		"target/unit-results/TEST-a.xml",
		"test-output/testng-results.xml",
		"libs/core/build/test-results/test/TEST-a.xml",
		"app/build/outputs/androidTest-results/connected/TEST-a.xml",
		"build/target/surefire-reports/TEST-a.xml",
		"src/web/target/surefire-reports/TEST-a.xml",
		"resources/target/surefire-reports/TEST-a.xml",
	}
	others := []string{
		"pom.xml", "build/pom.xml", "src/web/pom.xml", "resources/pom.xml", "TEST-loose.xml",
		"target/surefire-reports/a.txt", "target/surefire-reports/index.html",
		"src/test/resources/target/surefire-reports/TEST-a.xml",
		"src/it/demo/pom.xml", "src/it/demo/target/surefire-reports/TEST-a.xml",
		"target/test-classes/surefire-reports/TEST-a.xml",
		"target/it/demo/target/surefire-reports/TEST-a.xml",
		"libs/core/build/resources/test-results/TEST-a.xml",
		"libs/core/build/resources/test/test-results/TEST-a.xml",
		"java/p/A.java", "java/p/test-results/TEST-a.xml",
		"testdata/test-results/TEST-a.xml",
		"node_modules/x/test-results/a.xml", ".git/test-results/a.xml",
		"libs/loop -> ..", "target/surefire-reports/loop -> .", "libs/self -> self", "alias -> src/web",
	}
	root := workspace(t, slices.Concat(reports, others)...)
	slices.Sort(reports)
	check(t, relative(root, Discover(t.Context(), root)), reports)
}

func TestDiscoverFollowsALinkedOutputFolder(t *testing.T) {
	elsewhere := workspace(t, "surefire-reports/a.xml")
	root := workspace(t, "pom.xml", "target -> "+elsewhere, "other -> "+elsewhere)
	check(t, relative(root, Discover(t.Context(), root)), []string{"target/surefire-reports/a.xml"})
}

func TestSurveyNamesFewFolders(t *testing.T) {
	root := workspace(t, "pom.xml", "src/main/java/p/A.java", "target/classes/p/A.class", "target/surefire-reports/a.xml",
		"docs/a.md", "docs/deep/a.md", "docs/deep/er/a.md", "libs/README", "libs/core/pom.xml", "libs/core/src/main/java/A.java")
	check(t, relative(root, Survey(t.Context(), root, nil).Folders), []string{filepath.ToSlash(root), "docs", "libs", "libs/core", "target", "target/surefire-reports"})
}

func TestExpand(t *testing.T) {
	root := workspace(t, "pom.xml", "ci/1/a.xml", "ci/2/deep/b.xml", "ci/2/c.junit", "ci/2/loop -> ..", "odd[1].xml", "docs/a.md",
		"m/pom.xml", "m/target/surefire-reports/TEST-a.xml", "m/src/test/resources/TEST-fixture.xml", "m/target/test-classes/TEST-fixture.xml")
	for _, c := range []struct{ pattern, paths, warning string }{
		{pattern: "ci/2/c.junit", paths: "ci/2/c.junit"},
		{pattern: filepath.Join(root, "ci", "1"), paths: "ci/1/a.xml"},
		{pattern: "ci", paths: "ci/1/a.xml ci/2/deep/b.xml"},
		{pattern: "./ci/*/*.{xml,junit}", paths: "ci/1/a.xml ci/2/c.junit"},
		{pattern: "ci/[2-9]", paths: "ci/2/deep/b.xml"},
		{pattern: "odd[1].xml", paths: "odd[1].xml"},
		{pattern: "m", paths: "m/target/surefire-reports/TEST-a.xml"},
		{pattern: "**/TEST-*.xml", paths: "m/target/surefire-reports/TEST-a.xml"},
		{pattern: "*/src/**/*.xml", paths: "m/src/test/resources/TEST-fixture.xml"},
		{pattern: "docs", warning: "docs: no test report found"},
		{pattern: "none/*.xml", warning: "none/*.xml: no test report found"},
		{pattern: "none.xml", warning: "none.xml: cannot be read"},
		{pattern: "pom.xml", warning: "pom.xml: not a test report: its root element is <project>"},
		{pattern: "ci/[", warning: "ci/[: not a valid glob"},
	} {
		paths, warnings := Expand(t.Context(), root, []string{c.pattern})
		check(t, strings.Join(relative(root, paths), " "), c.paths)
		if got := strings.Join(relative(root, warnings), "\n"); !strings.HasPrefix(got, c.warning) || c.warning == "" && got != "" {
			t.Errorf("%s: warnings %q, want %q", c.pattern, got, c.warning)
		}
	}
}
