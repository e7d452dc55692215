package changes

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gitcmd"
)

// repository compares a workspace with its commits. The commands used here read neither the index
// nor the working tree, so no hook or filter of the repository runs.
type repository struct {
	root, top string // the workspace and the work tree that holds it, without links
	index     code.Index
	// warnings tell of the edits that cannot be seen.
	warnings []string
}

// openRepository returns the workspace's repository, and reports whether it has a commit to read.
func openRepository(ctx context.Context, root string, index code.Index) (*repository, bool) {
	r := &repository{root: withoutLinks(root), index: index}
	if r.top = workTree(r.root); r.top == "" {
		if os.Getenv("GIT_DIR") != "" {
			r.warn("no .git lies in or above the project, and GIT_DIR is not followed")
		}
		return r, false
	}
	out, err := gitcmd.Run(ctx, r.top, "HEAD\n", "cat-file", "--batch-check")
	r.check(ctx, r.top, err)
	return r, err == nil && strings.Contains(string(out), " commit ")
}

func withoutLinks(path string) string {
	if plain, err := filepath.EvalSymlinks(path); err == nil {
		return plain
	}
	return path
}

// workTree returns the top of the nearest work tree from dir upwards, or "".
func workTree(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func (r *repository) warn(format string, args ...any) {
	if text := "Recent edits may be missed: " + fmt.Sprintf(format, args...) + "."; !slices.Contains(r.warnings, text) {
		r.warnings = append(r.warnings, text)
	}
}

// check warns of a failure of git in a work tree.
func (r *repository) check(ctx context.Context, top string, err error) {
	switch {
	case err == nil || ctx.Err() != nil:
	case strings.Contains(err.Error(), "dubious ownership") || strings.Contains(err.Error(), "unsafe repository"):
		r.warn("git does not read %s, which belongs to another user. If you trust it, add it to git's setting safe.directory", top)
	default:
		r.warn("the repository in %s cannot be read (%v)", top, err)
	}
}

// ask returns git's one-line answer, or "" if it has none.
func ask(ctx context.Context, dir string, args ...string) string {
	out, err := gitcmd.Run(ctx, dir, "", args...)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// branchStart returns the commit at which the current branch left the main one.
func (r *repository) branchStart(ctx context.Context) (base string, ok bool) {
	for _, main := range []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"} {
		if base = ask(ctx, r.top, "merge-base", "HEAD", main); base != "" {
			break
		}
	}
	// A shallow clone of one branch may take that for the main one.
	if ask(ctx, r.top, "rev-parse", "--is-shallow-repository") == "true" && (base == "" || base == ask(ctx, r.top, "rev-parse", "HEAD")) &&
		!slices.Contains([]string{"main", "master"}, ask(ctx, r.top, "symbolic-ref", "--short", "HEAD")) {
		r.warn("this clone is too shallow to show where the branch began. Fetch all history (git fetch --unshallow, or fetch-depth: 0) and the main branch")
	}
	return base, base != ""
}

// sinceCommit compares the files of these elements with their versions in a commit.
func (r *repository) sinceCommit(ctx context.Context, commit string, elements []*code.Element) (func(*code.Element) difference, bool) {
	var tops []string
	files, seen := map[string][]file{}, map[string]bool{}
	for _, e := range elements {
		if seen[e.Path] {
			continue
		}
		seen[e.Path] = true
		path := withoutLinks(filepath.Join(r.root, e.Path))
		top := workTree(filepath.Dir(path))
		if name, err := filepath.Rel(top, path); top != "" && err == nil && !strings.ContainsAny(name, "\r\n") {
			if files[top] == nil {
				tops = append(tops, top)
			}
			files[top] = append(files[top], file{e.Path, filepath.ToSlash(name)})
		}
	}
	edits := map[*code.Element]difference{}
	for _, top := range tops {
		r.check(ctx, top, revision{top, r.commitOf(ctx, top, commit), r.index}.compare(ctx, files[top], edits))
	}
	return func(e *code.Element) difference { return edits[e] }, ctx.Err() == nil
}

// commitOf returns the commit of a work tree that goes with one of the workspace's: for a submodule
// the one recorded there, and for any other its own HEAD.
func (r *repository) commitOf(ctx context.Context, top, commit string) string {
	if top == r.top {
		return commit
	}
	if outer := workTree(filepath.Dir(top)); outer != "" && outer != top {
		name, _ := filepath.Rel(outer, top) // top lies in outer
		entry := ask(ctx, outer, "--literal-pathspecs", "ls-tree", r.commitOf(ctx, outer, commit), "--", filepath.ToSlash(name))
		if fields := strings.Fields(entry); len(fields) > 2 && fields[1] == "commit" {
			return fields[2]
		}
	}
	return "HEAD"
}
