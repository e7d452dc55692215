package changes

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gitcmd"
)

// maxRenamed bounds the deleted files that are read to find what a class was called before.
const maxRenamed = 200

// file is a source file, by its path in the workspace and its name in its work tree.
type file struct{ path, name string }

// revision is a commit of one work tree.
type revision struct {
	top, commit string
	index       code.Index
}

// compare notes how the elements of the files differ from the commit's.
func (r revision) compare(ctx context.Context, files []file, edits map[*code.Element]difference) error {
	var names []string
	for _, f := range files {
		names = append(names, f.name)
	}
	blobs, err := r.read(ctx, names)
	if err != nil {
		return err
	}
	var absent []file
	for _, f := range files {
		// Most files are as they were, and need no parsing.
		if blob, ok := blobs[f.name]; !ok {
			absent = append(absent, f)
		} else if ctx.Err() == nil && string(blob) != r.index.Text(f.path) {
			current, _ := r.index.File(f.path)
			compareFiles(edits, r.index.Parse(f.path, blob), current)
		}
	}
	if len(absent) == 0 {
		return nil
	}
	gone, err := r.deleted(ctx, absent)
	for _, f := range absent {
		if current, _ := r.index.File(f.path); err == nil {
			compareFiles(edits, origin(current, gone), current)
		}
	}
	return err
}

// read returns the content of those files that git can give.
func (r revision) read(ctx context.Context, names []string) (map[string][]byte, error) {
	var request strings.Builder
	for _, name := range names {
		fmt.Fprintf(&request, "%s:%s\n", r.commit, name)
	}
	out, err := gitcmd.Run(ctx, r.top, request.String(), "cat-file", "--batch=%(objectsize)")
	blobs := map[string][]byte{}
	for _, name := range names {
		var header []byte
		var size int
		header, out, _ = bytes.Cut(out, []byte("\n"))
		if _, err := fmt.Sscan(string(header), &size); err == nil && !bytes.HasSuffix(header, []byte(" missing")) && size < len(out) {
			blobs[name], out = out[:size], out[size+1:]
		}
	}
	return blobs, err
}

// deleted returns the commit's files that are gone, and that the absent ones may have been.
func (r revision) deleted(ctx context.Context, absent []file) ([]code.File, error) {
	out, err := gitcmd.Run(ctx, r.top, "", "ls-tree", "-r", "-z", "--name-only", r.commit)
	if err != nil {
		return nil, err
	}
	wanted, bases, types := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, f := range absent {
		wanted[f.name], bases[path.Base(f.name)], types[path.Ext(f.name)] = true, true, true
	}
	var moved, renamed []string
	for name := range strings.SplitSeq(string(out), "\x00") {
		if wanted[name] {
			return nil, fmt.Errorf("the clone lacks an earlier version of %s", name)
		}
		if !types[path.Ext(name)] || strings.ContainsAny(name, "\r\n") {
			continue
		}
		if _, err := os.Lstat(filepath.Join(r.top, name)); err != nil && bases[path.Base(name)] {
			moved = append(moved, name)
		} else if err != nil {
			renamed = append(renamed, name)
		}
	}
	names := slices.Concat(moved, renamed[:min(len(renamed), maxRenamed)])
	blobs, err := r.read(ctx, names)
	var gone []code.File
	for _, name := range names {
		if blob, ok := blobs[name]; ok && ctx.Err() == nil {
			gone = append(gone, r.index.Parse(name, blob))
		}
	}
	return gone, err
}

// origin returns the deleted file that current was moved from, or an empty one. It has the same name
// and an element in common, or else half of its elements unchanged.
func origin(current code.File, gone []code.File) (best code.File) {
	now, most := byPlace(current), 0
	for _, old := range gone {
		kept, unchanged := 0, 0
		for place, was := range byPlace(old) {
			if e := now[place]; e != nil {
				if kept++; e.Digest == was.Digest {
					unchanged++
				}
			}
		}
		sameName := path.Base(old.Path) == path.Base(current.Path)
		if (sameName || 2*unchanged >= max(len(now), len(old.Elements))) && kept+unchanged > most {
			best, most = old, kept+unchanged
		}
	}
	return best
}

// place names an element within its file, whatever the package and the file's own class are called.
type place struct {
	class, signature string
	ordinal          int
}

func byPlace(f code.File) map[place]*code.Element {
	own := strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))
	elements := map[place]*code.Element{}
	for _, e := range f.Elements {
		key := e.Key()
		p := place{key.Class[strings.LastIndexByte(key.Class, '.')+1:], key.Signature, key.Ordinal}
		if rest, ok := strings.CutPrefix(p.class, own); ok && (rest == "" || rest[0] == '$') {
			p.class = rest
		}
		if rest, ok := strings.CutPrefix(p.signature, own+"("); ok {
			p.signature = "(" + rest
		}
		elements[p] = e
	}
	return elements
}

func compareFiles(edits map[*code.Element]difference, old, current code.File) {
	before := byPlace(old)
	for place, e := range byPlace(current) {
		switch was := before[place]; {
		case was == nil:
			edits[e] = added
		case was.Hash != e.Hash && was.Digest != e.Digest:
			edits[e] = edited
		}
	}
}
