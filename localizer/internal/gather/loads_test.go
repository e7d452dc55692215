package gather

import "testing"

func TestOpenedPathsAreMatchedToResources(t *testing.T) {
	const main, test = "web/src/main/resources/pages/a.html", "web/src/test/resources/pages/a.html"
	for opened, want := range map[string]string{
		"/copy/web/target/classes/pages/a.html":        main,
		"/copy/web/build/resources/main/pages/a.html":  main,
		"C:/copy/web/target/test-classes/pages/a.html": test,
		"/copy/web/src/test/resources/pages/a.html":    test,
		"./src/test/resources/pages/a.html":            test,
		"/copy/web/target/classes/other/a.html":        "",
		"/tmp/junit12/pages/a.html":                    "",
	} {
		for _, asset := range []string{main, test} {
			if got := isCopyOf(opened, asset); got != (asset == want) {
				t.Errorf("%s is a copy of %s: %v", opened, asset, got)
			}
		}
	}
}
