package resource

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
)

func partsOf(path, text string) (parts []string) {
	for _, e := range New(inputs.Asset{Path: path, Build: path == "pom.xml"}, []byte(text)).Parts() {
		parts = append(parts, fmt.Sprintf("%d-%d %s", e.StartLine, e.EndLine, e.Name))
	}
	return parts
}

func TestAFileIsCutIntoItsParts(t *testing.T) {
	for _, test := range []struct {
		path, text string
		want       []string
	}{
		{"a.properties", "# Note\nsize = 3\n\nlist:a,\\\n  b\n", []string{"2-2 size", "4-5 list"}},
		{"a.yml", "shop:\n  hosts:\n    - one\n  # Note\n  'size': 3\nend: 1", []string{"1-1 shop", "2-2 shop.hosts", "3-3 shop.hosts", "5-5 shop.size", "6-6 end"}},
		{"a.html", "<p>\n<!-- A\nnote -->\n  <b>é</b>\n</p>", []string{"1-1 <p>", "4-4 <b>é</b>"}},
		{"a.sql", "-- Note\nselect " + strings.Repeat("é", 60) + "\n);", []string{"2-2 select " + strings.Repeat("é", 42) + "…"}},
		{"pom.xml", "<dependency>\n<artifactId>h2</artifactId>\n</dependency>\n<dependency>", []string{"1-3 h2", "4-4 <dependency>"}},
		{"a.png", "PNG\x00", nil},
		{"A.scala", "object A {}", nil},
	} {
		spellings := []string{test.text, "\uFEFF" + test.text, strings.ReplaceAll(test.text, "\n", "\r\n")}
		for _, text := range spellings {
			if got := partsOf(test.path, text); !slices.Equal(got, test.want) {
				t.Errorf("%s with %q: got %q, want %q", test.path, text, got, test.want)
			}
		}
	}
}

func TestLoadKeepsWhatIsUnchangedAndLeavesOutWhatIsLarge(t *testing.T) {
	root := t.TempDir()
	asset := func(name, text string) inputs.Asset {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		return inputs.Asset{Path: name, Size: int64(len(text))}
	}
	kept, large := asset("kept.txt", "one"), asset("large.txt", strings.Repeat("x", maxFileBytes+1))
	first := Load(t.Context(), root, []inputs.Asset{kept, large, asset("edited.txt", "two")}, Set{})
	second := Load(t.Context(), root, []inputs.Asset{kept, large, asset("edited.txt", "three")}, first)
	if second.File("kept.txt") != first.File("kept.txt") || second.File("large.txt").Text != "" || second.File("edited.txt").Text != "three" {
		t.Errorf("got %+v", second.Files)
	}
}
