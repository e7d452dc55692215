package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestManifestIsBroadAndBalanced(t *testing.T) {
	manifest, err := Read(filepath.Join("..", "manifest.json"))
	if err != nil {
		t.Fatal(err)
	}
	bugs, aside := manifest.Bugs, manifest.Part(true)
	if len(aside) < 50 || len(aside)+len(manifest.Part(false)) != len(bugs)+len(manifest.Slips) {
		t.Errorf("%d are set aside, and %d are not", len(aside), len(manifest.Part(false)))
	}
	libraries, files, seen, large := map[string]int{}, map[string]int{}, map[string]bool{}, 0
	for _, b := range bugs {
		libraries[b.Library]++
		files[b.File+" of "+b.Older]++
		for _, name := range []string{b.ID, fmt.Sprint(b.Class, " ", b.Method, b.Parameters)} {
			if seen[name] {
				t.Errorf("%s occurs twice", name)
			}
			seen[name] = true
		}
		if len(b.FailingTests) == 0 || len(b.TestClasses) == 0 || b.MethodsRun < 1 || b.Line < 1 || b.EndLine < b.Line {
			t.Errorf("incomplete: %+v", b)
		}
		if b.Large() {
			large++
		}
	}
	if len(bugs) < 395 || len(libraries) < 17 || large < 100 {
		t.Errorf("%d bugs of %d libraries, %d large; want at least 395, 17 and 100", len(bugs), len(libraries), large)
	}
	for name, n := range libraries {
		if 5*n > len(bugs) {
			t.Errorf("%s gives %d of %d bugs, over a fifth", name, n, len(bugs))
		}
	}
	for name, n := range files {
		if n > 3 {
			t.Errorf("%s gives %d bugs, over 3", name, n)
		}
	}
}

func TestReadNamesABadManifest(t *testing.T) {
	for _, text := range []string{`{"version": 2}`, `{"version": 1, "bugs": [`} {
		path := filepath.Join(t.TempDir(), "manifest.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("Read of %s: %v, want an error that names the file", text, err)
		}
	}
}
