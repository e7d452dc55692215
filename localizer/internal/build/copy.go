package build

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Files gives the content of files by their paths in the project. One that is nil is to be removed.
type Files map[string][]byte

// Copy is a build's copy, held for a series of trials. It is for one goroutine.
type Copy struct {
	project *Project
	m       *mirror
}

// OpenCopy waits for the copy of the build that made the run, and brings it up to date.
func (p *Project) OpenCopy(ctx context.Context, run *testrun.Run) (*Copy, error) {
	m, err := openMirror(ctx, p.owner(run), p.Args...)
	if err != nil {
		return nil, err
	}
	return &Copy{p, m}, nil
}

// Close lets others use the copy.
func (c *Copy) Close() { c.m.close(c.m.built) }

// Built reports whether the copy holds what its last build made of the project as it is.
func (c *Copy) Built() bool { return c.m.built }

// Serves reports whether the run is of this build.
func (c *Copy) Serves(run *testrun.Run) bool { return resolved(c.project.owner(run).dir) == c.m.dir }

// Made reports whether a path is in the copy, and something that a build has made.
func (c *Copy) Made(path string) bool {
	for dir := range upwards(path) {
		if within(c.m.at(c.m.top), dir) && isOutput(dir) {
			return true
		}
	}
	return false
}

// Relative returns a path of the copy from the copy's top.
func (c *Copy) Relative(path string) string { return relativePath(c.m.at(c.m.top), path) }

// Test is [Project.RerunReports] on the project with these files in place of its own.
func (c *Copy) Test(ctx context.Context, jvmOption string, classes []Class, files Files, limit time.Duration, read func(reports []string)) (Outcome, error) {
	r := request{option: jvmOption, args: c.project.Args, limit: limit, root: c.project.Root, files: files}
	for _, class := range classes {
		if class.Name = topLevel(class.Name); selectable(class.Name) {
			class.Run = c.project.owner(class.Run).resolve(class.Run)
			r.classes = append(r.classes, class)
		}
	}
	if r.classes == nil {
		return Outcome{}, noTests(c.m.tool, classes, &output{})
	}
	outcome, err := c.m.test(ctx, r, func(_ *mirror, reports []string) error {
		read(reports)
		return nil
	})
	if len(files) > 0 {
		// What was compiled from the altered files goes with them.
		err = errors.Join(err, c.m.sync(ctx, c.m.contents.top))
	}
	return outcome, err
}

// Alter undoes what tests did to the copy's data, and puts the files in place until restore is called.
func (c *Copy) Alter(ctx context.Context, files Files) (restore func(), err error) {
	if err := c.m.restore(ctx, c.m.contents.data); err != nil {
		return nil, err
	}
	old, times := Files{}, map[string]time.Time{}
	for name := range files {
		path := c.m.at(c.m.original(c.project.Root, name))
		old[name], _ = os.ReadFile(path) // nil if there is none
		if info, err := os.Stat(path); err == nil {
			times[path] = info.ModTime()
		}
	}
	restore = func() {
		err := c.m.write(c.project.Root, old)
		for path, modified := range times {
			err = errors.Join(err, os.Chtimes(path, time.Time{}, modified))
		}
		c.m.built = c.m.built && err == nil
	}
	if err := c.m.write(c.project.Root, files); err != nil {
		restore()
		return nil, err
	}
	return restore, nil
}

// original returns the path of a file of the project as the copy knows it.
func (m *mirror) original(root, name string) string { return filepath.Join(resolved(root), name) }

// write follows no link out of the copy, so that it cannot reach the user's files.
func (m *mirror) write(root string, files Files) error {
	if len(files) == 0 {
		return nil
	}
	top, err := os.OpenRoot(m.at(m.top))
	if err != nil {
		return err
	}
	defer top.Close()
	for name, data := range files {
		path := m.original(root, name)
		if !within(m.top, path) {
			continue // It belongs to another build.
		}
		path = relativePath(m.top, path)
		mode := fs.FileMode(0o644)
		if info, err := top.Stat(path); err == nil {
			mode = info.Mode().Perm()
		}
		if err = top.Remove(path); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		if err == nil && data != nil {
			err = errors.Join(top.MkdirAll(filepath.Dir(path), 0o755), top.WriteFile(path, data, mode))
		}
		if err != nil {
			return fmt.Errorf("cannot change %s in the project's copy: %w", name, err)
		}
	}
	return nil
}

// Start starts a command of ours. stop returns when it and all that it started are gone, as they
// also are if we are killed.
func Start(cmd *exec.Cmd) (stop func(ctx context.Context), err error) {
	cmd.Env = environ(cmd)
	family, err := startFamily(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", cmd.Args[0], err)
	}
	return func(ctx context.Context) {
		family.end(ctx)
		_ = cmd.Wait() // It was told to end.
	}, nil
}
