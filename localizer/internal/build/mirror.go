package build

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// A slot in the cache holds one build's copy. The folder's name carries the layout's version.
const (
	slotsDir      = "builds-v1"
	copyDir       = "copy"
	originFile    = "origin"    // the folder that copyDir stands for
	stampFile     = "stamp"     // the project's fingerprint, present only after a run that ended by itself
	publishedFile = "published" // as old as the last reports that RunAll put in the project
	lockFile      = "lock"
	keepUnused    = 14 * 24 * time.Hour
)

// mirror is an up-to-date copy of a build, locked for one user.
type mirror struct {
	unit
	reactor *reactor // of the original; nil for Gradle
	slot    string
	// trees are the folders that the build works in. reach holds them and all that belongs with them,
	// such as their repository. top is the folder that the copy stands for: reach, or one above it.
	trees      []string
	reach, top string
	// leftOut are the user's paths that the copy lacks, wholly or in part.
	leftOut []string
	cache   string
	stamp   string
	lock    *flock.Flock
	// contents is what was copied. built is set while the copy holds what a whole run made of that.
	contents *contents
	built    bool
}

func newMirror(u unit) (*mirror, error) {
	dir, err := cache.Dir()
	if err != nil {
		return nil, err
	}
	u.dir = resolved(u.dir)
	sum := sha256.Sum256([]byte(u.tool.String() + u.dir))
	m := &mirror{unit: u, cache: resolved(dir)}
	m.slot = filepath.Join(m.cache, slotsDir, hex.EncodeToString(sum[:6]))
	return m, nil
}

// openMirror waits until no one else uses the build's copy, and brings it up to date. args are the
// build's, which may name files.
func openMirror(ctx context.Context, u unit, args ...string) (*mirror, error) {
	m, err := newMirror(u)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(m.slot, 0o700); err != nil {
		return nil, fmt.Errorf("%w: set AGENTFL_CACHE_DIR to a folder that you can write", err)
	}
	m.lock = flock.New(filepath.Join(m.slot, lockFile))
	if _, err := m.lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, err
	}
	if err := m.update(ctx, args); err != nil {
		_ = m.lock.Unlock()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("cannot copy the project to %s: %w: make room there, or set AGENTFL_CACHE_DIR", m.slot, err)
	}
	dropUnused(ctx, filepath.Dir(m.slot))
	return m, nil
}

// close unlocks the copy. What a finished run compiled is kept until the project changes.
func (m *mirror) close(finished bool) {
	if finished {
		_ = cache.WriteFile(filepath.Join(m.slot, stampFile), []byte(m.stamp))
	}
	_ = m.lock.Unlock()
}

// at returns the place of one of the user's paths in the copy.
func (m *mirror) at(path string) string {
	return filepath.Join(m.slot, copyDir, strings.TrimPrefix(path, filepath.Dir(m.top)))
}

// Original returns the user's path for a path in one of our copies, such as the folder that a
// traced class came from. It returns any other path as it is.
func Original(path string) string {
	const separator = string(filepath.Separator)
	base, rest, _ := strings.Cut(path, separator+slotsDir+separator)
	slot, rest, ok := strings.Cut(rest, separator+copyDir+separator)
	if !ok {
		return path
	}
	if origin := readText(base, slotsDir, slot, originFile); origin != "" {
		return filepath.Join(origin, rest)
	}
	return path
}

var outsidePath = regexp.MustCompile(`["'](?:\$\{?\w+\}?/)?(\.\./[^"'$]+)["']`)

// layOut decides what to copy: every folder that the build may write to, with as much around it as
// relative paths may reach.
func (m *mirror) layOut() error {
	dirs, around := []string{m.dir}, []string{nearest(m.dir, ".git")}
	if m.tool == testrun.Maven {
		m.reactor = readReactor(m.dir)
		if len(m.reactor.modules) == 0 {
			return fmt.Errorf("%s has no pom.xml any more", m.dir)
		}
		dirs = m.reactor.modules
		around = slices.Concat(around, m.reactor.parents, []string{nearest(m.dir, ".mvn")})
	} else if root := nearest(m.dir, gradleSettings...); root != "" {
		dirs = append(dirs, root)
		for _, name := range gradleSettings {
			for _, match := range outsidePath.FindAllStringSubmatch(readText(root, name), -1) {
				if dir := filepath.Join(root, match[1]); holds(dir, gradleFiles...) || holds(dir, "src") {
					dirs = append(dirs, dir)
				} else {
					around = append(around, filepath.Dir(dir))
				}
			}
		}
	}
	for _, dir := range slices.Sorted(slices.Values(dirs)) {
		if !m.copies(dir) {
			m.trees = append(m.trees, dir)
		}
	}
	m.top = m.dir
	for _, dir := range slices.Concat(m.trees, around) {
		for dir != "" && !within(m.top, dir) && filepath.Dir(m.top) != m.top {
			m.top = filepath.Dir(m.top)
		}
	}
	m.reach = m.top
	return nil
}

// copies reports whether the user's path lies in a copied folder.
func (m *mirror) copies(path string) bool {
	return slices.ContainsFunc(m.trees, func(tree string) bool { return within(tree, path) })
}

func (m *mirror) update(ctx context.Context, args []string) error {
	if err := m.layOut(); err != nil {
		return err
	}
	c, err := m.scan(ctx, args)
	if err != nil {
		return err
	}
	// An older version's copy may hold links to the user's files. They are part of its stamp and never
	// of ours, so it is not taken for the same.
	m.stamp, m.leftOut = c.top.fingerprint(), c.leftOut
	same := readText(m.slot, stampFile) == m.stamp && holds(m.at(m.dir), "")
	m.contents, m.built = c, same
	if err := os.RemoveAll(filepath.Join(m.slot, stampFile)); err != nil {
		return err
	}
	if err := cache.WriteFile(filepath.Join(m.slot, originFile), []byte(filepath.Dir(m.top))); err != nil {
		return err
	}
	if err := m.dropStrays(ctx); err != nil {
		return err
	}
	if !same {
		err = m.sync(ctx, c.top)
	} else {
		err = m.restore(ctx, c.data)
	}
	if err != nil {
		return err
	}
	c.top.walk(func(n *node) {
		if n.link != "" && !isLink(m.at(n.path)) && n.info.IsDir() {
			m.leftOut = append(m.leftOut, n.path)
		}
	})
	for _, dir := range c.top.repositories() {
		if err := copyGit(ctx, dir, m.at(dir)); err != nil {
			return err
		}
	}
	return nil
}

// dropUnused frees the room of copies that nobody has opened for long.
func dropUnused(ctx context.Context, slots string) {
	entries, _ := os.ReadDir(slots)
	for _, entry := range entries {
		slot := filepath.Join(slots, entry.Name())
		if info, err := os.Stat(filepath.Join(slot, originFile)); err != nil || time.Since(info.ModTime()) < keepUnused {
			continue
		}
		lock := flock.New(filepath.Join(slot, lockFile))
		if ok, _ := lock.TryLock(); ok {
			for _, name := range []string{stampFile, copyDir, originFile} {
				// While the origin is there, a later call goes on with the slot.
				if ctx.Err() == nil {
					_ = removeAll(ctx, filepath.Join(slot, name))
				}
			}
			_ = lock.Unlock()
		}
	}
}
