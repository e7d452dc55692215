package changes

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// git runs a plumbing command. Those used here read neither the index nor the working tree, so no
// hook or filter of the repository runs, and nothing is fetched.
func git(ctx context.Context, root, input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = root
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0")
	cmd.Stdin = strings.NewReader(input)
	return cmd.Output()
}

// branchStart returns the commit at which the current branch left the main one.
func branchStart(ctx context.Context, root string) (string, bool) {
	for _, main := range []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"} {
		if out, err := git(ctx, root, "", "merge-base", "HEAD", main); err == nil {
			return strings.TrimSpace(string(out)), true
		}
	}
	return "", false
}

// sinceCommit compares the files of these methods with their versions in a commit.
func sinceCommit(ctx context.Context, root string, index code.Index, commit string, methods []*code.Element) (func(*code.Element) difference, bool) {
	var paths []string
	var request strings.Builder
	wanted := map[string]bool{}
	for _, m := range methods {
		if path := m.Path; !wanted[path] && !strings.ContainsAny(path, "\r\n") {
			wanted[path] = true
			paths = append(paths, path)
			fmt.Fprintf(&request, "%s:./%s\n", commit, path)
		}
	}
	out, err := git(ctx, root, request.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, false
	}
	edits := map[*code.Element]difference{}
	for _, path := range paths {
		if ctx.Err() != nil {
			return nil, false
		}
		var blob []byte
		blob, out = nextBlob(out)
		current, _ := index.File(path)
		// Most files are as they were, and need no parsing.
		if string(blob) != index.Text(path) {
			compareFiles(edits, index.Parse(path, blob), current)
		}
	}
	return func(m *code.Element) difference { return edits[m] }, true
}

// nextBlob cuts one answer off the output of cat-file. A missing file is empty.
func nextBlob(out []byte) (blob, rest []byte) {
	header, rest, _ := bytes.Cut(out, []byte("\n"))
	var size int
	if bytes.HasSuffix(header, []byte(" missing")) {
		return nil, rest
	}
	if _, err := fmt.Sscan(string(header), &size); err != nil || size >= len(rest) {
		return nil, nil
	}
	return rest[:size], rest[size+1:]
}

func compareFiles(edits map[*code.Element]difference, old, current code.File) {
	before := map[code.Key]*code.Element{}
	for _, m := range old.Elements {
		before[m.Key()] = m
	}
	for _, m := range current.Elements {
		switch was := before[m.Key()]; {
		case was == nil:
			edits[m] = added
		case was.Hash != m.Hash && was.Digest != m.Digest:
			edits[m] = edited
		}
	}
}
