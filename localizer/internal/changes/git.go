package changes

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gitcmd"
)

// repository reads the commits of a workspace. The commands used here read neither the index
// nor the working tree, so no hook or filter of the repository runs.
type repository struct {
	root, top string // the workspace and the work tree that holds it, without links
	// folders gives the place of each of the workspace's folders that was asked for.
	folders map[string]place
	// warnings tell of the edits that cannot be seen.
	warnings []string
}

// openRepository returns the workspace's repository, and reports whether it has a commit to read.
func openRepository(ctx context.Context, root string) (*repository, bool) {
	r := &repository{root: withoutLinks(root), folders: map[string]place{}}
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

// place is a path in a work tree. Its top is "" if no work tree holds it.
type place struct{ top, name string }

// placeOf returns where git has a file of the workspace, which may be in a submodule or behind a link.
func (r *repository) placeOf(file string) place {
	folder, ok := r.folders[path.Dir(file)]
	if !ok {
		dir := withoutLinks(filepath.Join(r.root, path.Dir(file)))
		folder.top = workTree(dir)
		name, _ := filepath.Rel(folder.top, dir) // dir lies in top, if there is one.
		folder.name = filepath.ToSlash(name)
		r.folders[path.Dir(file)] = folder
	}
	return place{folder.top, path.Join(folder.name, path.Base(file))}
}

// object names some content in a work tree's repository.
type object struct{ top, name string }

// tree returns the files of the commit that goes with one of the workspace's, and whether they could be read.
func (r *repository) tree(ctx context.Context, top, commit string) (map[string]object, bool) {
	listing, err := gitcmd.Run(ctx, top, "", "ls-tree", "-r", "-z", r.commitOf(ctx, top, commit))
	r.check(ctx, top, err)
	files := map[string]object{}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		if about, name, ok := strings.Cut(entry, "\t"); ok && !strings.HasPrefix(about, "16") {
			files[name] = object{top, about[strings.LastIndexByte(about, ' ')+1:]}
			if strings.HasPrefix(about, "12") {
				files[name] = object{} // A link, whose target is not compared.
			}
		}
	}
	return files, err == nil
}

// contents returns those of the objects that git has, under the keys that they are asked for by.
func contents(ctx context.Context, objects map[string]object) map[string][]byte {
	keys := map[string][]string{}
	for key, o := range objects {
		keys[o.top] = append(keys[o.top], key)
	}
	found := map[string][]byte{}
	for top, keys := range keys {
		var request strings.Builder
		for _, key := range keys {
			request.WriteString(objects[key].name + "\n")
		}
		out, _ := gitcmd.Run(ctx, top, request.String(), "cat-file", "--batch=%(objectsize)") // What is not read is not found.
		for _, key := range keys {
			var header []byte
			header, out, _ = bytes.Cut(out, []byte("\n"))
			if size, err := strconv.Atoi(string(header)); err == nil && size < len(out) {
				found[key], out = out[:size], out[size+1:]
			}
		}
	}
	return found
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
