package mistakes

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

func TestTheManifestFitsTheExample(t *testing.T) {
	repo := filepath.Join("..", "..", "..")
	m, err := Read(filepath.Join(repo, ManifestPath))
	if err != nil {
		t.Fatal(err)
	}
	for _, mistake := range m.Mistakes {
		around := m.Around(mistake)
		if len(around) != editsPerMistake {
			t.Errorf("%s lies among %d edits", mistake.ID, len(around))
		}
		if mistake.Program != "toolshed" {
			continue
		}
		clean, err := os.ReadFile(filepath.Join(repo, "examples", "toolshed", mistake.File))
		if err != nil {
			t.Fatal(err)
		}
		own := slices.DeleteFunc(around, func(e Edit) bool { return e.File != mistake.File })
		if _, err := Apply(string(clean), append(own, mistake)); err != nil {
			t.Error(err)
		}
	}
}

func TestAnEditMovesWithThoseAboveIt(t *testing.T) {
	above, mistake := Edit{Line: 1, Old: "a", New: "a\nnew"}, Edit{Line: 3, Old: "c", New: "wrong"}
	text, err := Apply("a\nb\nc\n", []Edit{above, mistake})
	if first, last := mistake.LinesAmong([]Edit{above}); err != nil || text != "a\nnew\nb\nwrong\n" || first != 4 || last != 4 {
		t.Errorf("got %q with the mistake on lines %d to %d, and %v", text, first, last, err)
	}
	if _, err := Apply("a\nb\nc\n", []Edit{{Line: 1, Old: "c"}}); err == nil {
		t.Error("an edit was made on another line than its own")
	}
}

func TestScore(t *testing.T) {
	text := strings.Split("class A {\n@Get(\"/a\")\nvoid a() {\n}\nvoid b() {\n}\n"+strings.Repeat("\n", 40), "\n")
	cause := localizer.Suspect{Path: "A.java", Line: 3, EndLine: 4, Confidence: 0.3}
	marked := localizer.Suspect{Path: "A.java", Line: 3, EndLine: 4, SuspectLines: []int{2}, Confidence: 0.9}
	neighbour := localizer.Suspect{Path: "A.java", Line: 5, EndLine: 6, Confidence: 0.6}
	wholeFile := localizer.Suspect{Path: "A.java", Line: 1, EndLine: 46, Confidence: 0.5}
	for name, test := range map[string]struct {
		suspects            []localizer.Suspect
		first, top3, marked float64
		misled              bool
	}{
		"its annotation is a part of a method": {[]localizer.Suspect{cause}, 1, 1, 0, false},
		"the line is marked":                   {[]localizer.Suspect{marked}, 1, 1, 1, false},
		"a sure innocent misleads":             {[]localizer.Suspect{neighbour, cause}, 0, 1, 0, true},
		"a whole file is no place":             {[]localizer.Suspect{wholeFile}, 0, 0, 0, false},
	} {
		c := Case{Mistake: Edit{File: "A.java"}, Text: text, First: 2, Last: 2, Result: &localizer.Result{Faults: []localizer.Fault{{Suspects: test.suspects}}}}
		if o := c.Score(Confidence); o.Place.Top(1) != test.first || o.Place.Top(3) != test.top3 || o.Marked != test.marked || o.Misled != test.misled {
			t.Errorf("%s: got %+v", name, o)
		}
	}
}
