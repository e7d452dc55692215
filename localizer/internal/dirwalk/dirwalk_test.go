package dirwalk

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestWalk(t *testing.T) {
	base := t.TempDir()
	root := filepath.Join(base, "root")
	if err := os.CopyFS(base, fstest.MapFS{"root/m/f": {}, "root/z/g": {}, "root/.git/x": {}, "root/node_modules/x": {}, "outside/h": {}}); err != nil {
		t.Fatal(err)
	}
	link := func(name, target string) error { return os.Symlink(target, filepath.Join(root, name)) }
	if err := errors.Join(link("a", "z"), link("b", "m/f"), link("c", "../outside"), link("d", "../outside"), link("gone", "nowhere"), link("m/loop", "..")); err != nil {
		t.Skip(err)
	}
	for limit, want := range map[int][]string{9: {"m/f", "z/g", "c/h"}, 1: {"m/f"}} {
		ctx, cancel := context.WithCancel(t.Context())
		var got []string
		var visit func(Folder)
		visit = func(dir Folder) {
			for _, name := range dir.Files {
				dir.Take(name, func(string) {
					if got = append(got, filepath.Base(dir.Path)+"/"+name); len(got) == limit {
						cancel()
					}
				})
			}
			for _, name := range dir.Folders {
				dir.Enter(name, visit)
			}
		}
		Walk(ctx, root, visit)
		cancel()
		if !slices.Equal(got, want) {
			t.Errorf("cancelled after %d files: got %q, want %q", limit, got, want)
		}
	}
}
