package build

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentfl/agentfl-lsp/localizer/internal/ctxio"
)

// sync makes the copy equal to what scan found. Times are kept, so that the build tool compiles in
// the copy just what it would compile in the project.
func (m *mirror) sync(ctx context.Context, top *node) error {
	dirs := map[*node]map[string]fs.DirEntry{}
	var err error
	top.walk(func(n *node) {
		if err == nil && n.link == "" && n.info.IsDir() {
			dirs[n], err = m.prepareDir(ctx, n)
		}
	})
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.NumCPU(), 8))
	for dir, old := range dirs {
		group.Go(func() error { return m.syncDir(ctx, dir, old) })
	}
	return group.Wait()
}

// restore undoes what the last run's tests did to the data. What the build made stays.
func (m *mirror) restore(ctx context.Context, data []*node) error {
	for _, n := range data {
		var err error
		if n.info.IsDir() && n.link == "" {
			err = m.sync(ctx, n)
		} else if err = makeDir(ctx, m.at(n.parent.path)); err == nil {
			old, _ := os.Lstat(m.at(n.path)) // nil if it is gone
			err = m.syncEntry(ctx, n, fs.FileInfoToDirEntry(old))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// dropStrays removes what lies beside the copy: a test's files, or a copy that had another top.
func (m *mirror) dropStrays(ctx context.Context) error {
	dir := filepath.Join(m.slot, copyDir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); path != m.at(m.top) && m.at(m.top) != dir {
			if err := removeAll(ctx, path); err != nil {
				return err
			}
		}
	}
	return nil
}

// makeDir replaces whatever else is at path: through an old link, files would reach the user's.
func makeDir(ctx context.Context, path string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil {
		if info.IsDir() {
			return nil
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return os.MkdirAll(path, 0o755)
}

// prepareDir makes a folder of the copy, removes what the user's no longer has, and returns the rest.
// That comes first: where names ignore case, Cart.java cannot be made while cart.java is there.
func (m *mirror) prepareDir(ctx context.Context, dir *node) (old map[string]fs.DirEntry, err error) {
	if err := makeDir(ctx, m.at(dir.path)); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(m.at(dir.path))
	if err != nil {
		return nil, err
	}
	old = map[string]fs.DirEntry{}
	for _, n := range dir.children {
		if n.isCopied() {
			old[filepath.Base(n.path)] = nil
		}
	}
	for _, entry := range entries {
		if _, wanted := old[entry.Name()]; wanted {
			old[entry.Name()] = entry
		} else if !slices.Contains(private, entry.Name()) {
			if err := removeAll(ctx, filepath.Join(m.at(dir.path), entry.Name())); err != nil {
				return nil, err
			}
		}
	}
	return old, nil
}

func (m *mirror) syncDir(ctx context.Context, dir *node, old map[string]fs.DirEntry) error {
	for _, n := range dir.children {
		if err := ctx.Err(); err != nil {
			return err
		}
		if n.isCopied() {
			if err := m.syncEntry(ctx, n, old[filepath.Base(n.path)]); err != nil {
				return err
			}
		}
	}
	return os.Chtimes(m.at(dir.path), time.Time{}, dir.info.ModTime())
}

func (m *mirror) syncEntry(ctx context.Context, n *node, old fs.DirEntry) error {
	if n.link == "" && n.info.IsDir() {
		return nil
	}
	path := m.at(n.path)
	if old != nil {
		if n.link != "" {
			if link, _ := os.Readlink(path); link == n.link {
				return nil
			}
		} else if info, err := old.Info(); err == nil && info.Mode().IsRegular() && (info.Mode()^n.info.Mode())&0o100 == 0 &&
			info.Size() == n.info.Size() && info.ModTime().Equal(n.info.ModTime()) {
			return nil
		}
		if err := removeAll(ctx, path); err != nil {
			return err
		}
	}
	// Where no link can be made, a file is copied and a folder is left out.
	if n.link != "" && (link(n.link, path, n.info.IsDir()) == nil && isLink(path) || n.info.IsDir()) {
		return nil
	}
	source, err := os.Open(n.path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	var content io.Reader = source
	if filepath.Base(n.path) == "inputFiles.lst" {
		// Maven's compiler plugin lists sources by absolute path, and recompiles if the list differs.
		var list strings.Builder
		for line := range strings.Lines(readText(n.path)) {
			if within(m.top, line) {
				line = m.at(line)
			}
			list.WriteString(line)
		}
		content = strings.NewReader(list.String())
	}
	return writeLike(ctx, path, content, n.info)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// writeLike creates a file with the permissions and time of another. One that is cut short keeps
// its own time, and so is copied again.
func writeLike(ctx context.Context, path string, content io.Reader, like fs.FileInfo) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, like.Mode().Perm())
	if err != nil {
		return err
	}
	err = ctxio.Copy(ctx, file, content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, like.ModTime())
}

// removeAll is [os.RemoveAll] that stops when ctx ends. It follows no link.
func removeAll(ctx context.Context, path string) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if err := cmp.Or(ctx.Err(), removeAll(ctx, filepath.Join(path, entry.Name()))); err != nil {
				return err
			}
		}
	}
	return os.RemoveAll(path)
}
