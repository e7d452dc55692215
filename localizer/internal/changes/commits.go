package changes

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gitcmd"
	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
)

// mostBlobBytes is the largest file whose content is compared with git's.
const mostBlobBytes = 5 << 20

// gitVersions returns how the last commit differs from the present, and then how the start of the branch does.
func gitVersions(ctx context.Context, p Project) (versions []version, warnings []string) {
	r, ok := openRepository(ctx, p.Root)
	if !ok {
		return nil, r.warnings
	}
	versions = append(versions, r.version(ctx, p, "HEAD", evidence.LastCommit))
	if base, ok := r.branchStart(ctx); ok && base != ask(ctx, r.top, "rev-parse", "HEAD") {
		versions = append(versions, r.version(ctx, p, base, evidence.BranchStart))
	}
	return versions, r.warnings
}

// version compares the names that git has for the files' contents with those that they would get now.
func (r *repository) version(ctx context.Context, p Project, commit string, since evidence.Baseline) version {
	byTop := map[string][]projectFile{}
	for _, f := range p.files() {
		top := r.placeOf(f.path).top
		byTop[top] = append(byTop[top], f)
	}
	delete(byTop, "")
	v := version{since: since, files: map[string]oldFile{}}
	wanted, gone := map[string]object{}, map[string]object{}
	for top, files := range byTop {
		tree, ok := r.tree(ctx, top, commit)
		if !ok {
			continue
		}
		added := map[string]string{}
		for _, f := range files {
			name := r.placeOf(f.path).name
			if blob, ok := tree[name]; !ok {
				added[name] = f.path
			} else if blob.name != "" && ctx.Err() == nil && !p.Blobs.matches(p.Root, f, blob.name) {
				wanted[f.path] = blob
			}
			delete(tree, name)
		}
		for _, file := range dropIgnored(ctx, top, added) {
			v.files[file] = oldFile{isNew: true}
		}
		maps.Copy(gone, r.deleted(top, tree))
	}
	found := contents(ctx, wanted)
	for file, data := range found {
		v.files[file] = oldFile{data: data}
	}
	if len(found) < len(wanted) && ctx.Err() == nil {
		r.warn("this clone lacks the earlier versions of some files")
	}
	v.followMoves(p, slices.Sorted(maps.Keys(gone)), func(files []string) map[string]oldFile {
		asked, old := map[string]object{}, map[string]oldFile{}
		for _, file := range files {
			asked[file] = gone[file]
		}
		for file, data := range contents(ctx, asked) {
			old[file] = oldFile{data: data}
		}
		return old
	})
	return v
}

// deleted returns, by their paths in the workspace, the sources and resources of a tree that are gone.
func (r *repository) deleted(top string, tree map[string]object) map[string]object {
	gone := map[string]object{}
	for name, blob := range tree {
		file, err := filepath.Rel(r.root, filepath.Join(top, name))
		if err != nil || !filepath.IsLocal(file) || blob.name == "" || !slices.Contains(strings.Split(filepath.ToSlash(file), "/"), "src") {
			continue
		}
		if _, err := os.Lstat(filepath.Join(top, name)); err != nil {
			gone[filepath.ToSlash(file)] = blob
		}
	}
	return gone
}

// dropIgnored leaves out the names that git is told to ignore, such as those of generated files. They
// would be new for ever.
func dropIgnored(ctx context.Context, top string, files map[string]string) map[string]string {
	if len(files) == 0 {
		return nil
	}
	request := strings.Join(slices.Collect(maps.Keys(files)), "\x00") + "\x00"
	ignored, _ := gitcmd.Run(ctx, top, request, "check-ignore", "--no-index", "--stdin", "-z") // It fails if there is none.
	for name := range strings.SplitSeq(string(ignored), "\x00") {
		delete(files, name)
	}
	return files
}

// committed returns the content that some files have in the last commit.
func committed(ctx context.Context, root string, paths []string) map[string][]byte {
	objects := map[string]object{}
	for _, name := range paths {
		if !strings.ContainsAny(name, "\r\n") {
			objects[name] = object{root, "HEAD:./" + name}
		}
	}
	return contents(ctx, objects)
}

// versionOf returns the version that a file would have with this content.
func (p Project) versionOf(path string, data []byte) uint64 {
	if p.Resources.File(path) != nil {
		return resource.New(inputs.Asset{Path: path}, data).Hash
	}
	f, _ := p.Index.Parse(path, data)
	return f.Hash
}

// Blobs remembers the names that git gives the contents of a workspace's files. Its zero value is
// ready for use, by one goroutine at a time.
type Blobs struct{ known map[string]blobNames }

type blobNames struct {
	version  uint64
	modified time.Time
	// names are those of the content as it is, and with the line endings that git may store.
	names []string
}

// matches reports whether a file holds a blob. One that is too large or cannot be read is taken to.
func (b *Blobs) matches(root string, f projectFile, blob string) bool {
	known, ok := b.known[f.path]
	if !ok || known.version != f.version || !known.modified.Equal(f.modified) {
		known = blobNames{version: f.version, modified: f.modified}
		if info, err := os.Stat(filepath.Join(root, f.path)); err == nil && info.Size() <= mostBlobBytes {
			if data, err := os.ReadFile(filepath.Join(root, f.path)); err == nil {
				known.names = []string{blobName(data, len(blob))}
				if bytes.Contains(data, []byte("\r\n")) {
					known.names = append(known.names, blobName(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), len(blob)))
				}
			}
		}
		if b.known == nil {
			b.known = map[string]blobNames{}
		}
		b.known[f.path] = known
	}
	return known.names == nil || slices.Contains(known.names, blob)
}

// blobName hashes content as a repository does whose names have that many digits.
func blobName(data []byte, digits int) string {
	hash := sha1.New()
	if digits > 2*sha1.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00%s", len(data), data)
	return hex.EncodeToString(hash.Sum(nil))
}
