package gather

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

func TestUntracedPassing(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"Price":   "class Price { int net() { return 1; } }",
		"Calls":   "class Calls { void a() { new Price().net(); } }",
		"Names":   "class Names { void a() { new Price(); } }",
		"Slow":    "class Slow { void a() { new Price().net(); } }",
		"Distant": "package far; class Distant { void a() {} }",
	} {
		if err := os.WriteFile(filepath.Join(root, name+".java"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	index, err := java.Load(t.Context(), root, nil)
	if err != nil {
		t.Fatal(err)
	}
	passed := func(class string, seconds time.Duration) testrun.Test {
		return testrun.Test{Class: class, Name: "a", Status: testrun.Passed, Run: &testrun.Run{}, Duration: seconds * time.Second}
	}
	suite := NewSuite(root, &junit.Set{Tests: []testrun.Test{passed("far.Distant", 2), passed("Slow", 60), passed("Names", 1), passed("Calls", 1)}}, index)
	price, _ := index.File("Price.java")
	faults := []rank.Fault{{Suspects: []rank.Suspect{{Element: price.Elements[0], Confidence: 1}}}}

	for _, c := range []struct {
		traced, chosen string
		most           bool
	}{{"", "Calls Names", true}, {"Names", "Calls", true}, {"Calls", "Names", false}} {
		records := store.Records{store.TestID{Class: c.traced, Name: "a"}: {}}
		classes, most := suite.UntracedPassing(records, faults, 30*time.Second, func(*Class) bool { return true })
		var names []string
		for _, class := range classes {
			names = append(names, class.Name)
		}
		if chosen := strings.Join(names, " "); chosen != c.chosen || most != c.most {
			t.Errorf("with %q traced: chose %q with most of the worth %v, want %q and %v", c.traced, chosen, most, c.chosen, c.most)
		}
	}
}
