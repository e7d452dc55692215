package build

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

// elsewhere matches the settings that would lead Git from the copy back to the user's files, or
// deny that it has a work tree, as those of a bare clone do.
var elsewhere = regexp.MustCompile(`(?im)^\s*(worktree|hooksPath|fsmonitor|bare)\s*(=.*)?$`)

// copyGit gives the copy a repository of its own that borrows the user's objects. Plugins can read
// the commit and tags, but cannot stage files or install hooks in the user's repository.
func copyGit(ctx context.Context, from, to string) error {
	own := filepath.Join(from, ".git")
	if pointer, ok := strings.CutPrefix(readText(own), "gitdir:"); ok {
		own = relativeTo(from, pointer)
	}
	common := relativeTo(own, cmp.Or(readText(own, "commondir"), "."))
	files := map[string]string{
		"objects/info/alternates": filepath.Join(common, "objects") + "\n",
		"config":                  elsewhere.ReplaceAllString(readText(common, "config"), ""),
		"HEAD":                    readText(own, "HEAD"),
		"index":                   readText(own, "index"),
		"packed-refs":             readText(common, "packed-refs"),
		"shallow":                 readText(common, "shallow"),
	}
	// A split index keeps most of its entries in files beside it.
	halves, _ := fs.Glob(os.DirFS(own), "sharedindex.*")
	for _, name := range halves {
		files[name] = readText(own, name)
	}
	shared := os.DirFS(common)
	for _, dir := range []string{"refs/heads", "refs/tags", "refs/remotes", "reftable"} {
		_ = fs.WalkDir(shared, dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[name] = readText(common, name)
			}
			return ctx.Err()
		})
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	repository := filepath.Join(to, ".git")
	if err := os.MkdirAll(filepath.Join(repository, "refs"), 0o755); err != nil {
		return err
	}
	_ = fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && files[name] == "" {
			_ = os.Remove(filepath.Join(repository, name))
		}
		return nil
	})
	for name, content := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		if path := filepath.Join(repository, name); content != "" && content != readText(path) {
			if err := cache.WriteFile(path, []byte(content)); err != nil {
				return err
			}
		}
	}
	return nil
}

func relativeTo(dir, path string) string {
	if path = strings.TrimSpace(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
