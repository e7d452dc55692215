package e2e

import (
	"fmt"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"
)

// wantDir holds the expected sections of an archive, as want/CHECK/VIEW.
const wantDir = "want"

// golden compares output with the expected sections of one archive, or rewrites them.
type golden struct {
	path    string
	archive *txtar.Archive
	update  bool
	checked map[string]bool
}

func openGolden(path string, update bool) (*golden, error) {
	archive, err := txtar.ParseFile(path)
	return &golden{path: path, archive: archive, update: update, checked: map[string]bool{}}, err
}

// compare calls render for each view that the archive lists for the check, and returns the differences.
func (g *golden) compare(check string, render func(view string) string) (diffs string) {
	listed := false
	for i, file := range g.archive.Files {
		view, ok := strings.CutPrefix(file.Name, wantDir+"/"+check+"/")
		if !ok {
			continue
		}
		got := render(view)
		if got != "" && !strings.HasSuffix(got, "\n") {
			got += "\n"
		}
		// A check that is made twice must give the same, also while updating.
		if g.update && !g.checked[file.Name] {
			g.archive.Files[i].Data = []byte(got)
		}
		listed, g.checked[file.Name] = true, true
		diffs += udiff.Unified(file.Name, "got", string(g.archive.Files[i].Data), got)
	}
	if !listed {
		return fmt.Sprintf("add a section such as -- %s/%s/text --\n", wantDir, check)
	}
	return diffs
}

// close reports a section that no check read, and saves an update.
func (g *golden) close(failed bool) error {
	if failed {
		return nil
	}
	for _, file := range g.archive.Files {
		if strings.HasPrefix(file.Name, wantDir+"/") && !g.checked[file.Name] {
			return fmt.Errorf("%s: no step checks %s", g.path, file.Name)
		}
	}
	if !g.update {
		return nil
	}
	return os.WriteFile(g.path, txtar.Format(g.archive), 0o644)
}
