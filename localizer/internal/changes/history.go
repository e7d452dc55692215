package changes

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

const (
	// Version 2 has all the fields of version 1, and more.
	historyFile, historyVersion1 = "passes-v2.gob.gz", "passes-v1.gob.gz"
	// textsFile holds the content of files by their versions. It is read only when one has changed.
	textsFile = "texts-v1.gob.gz"
	// mostText bounds the bytes of the present state's files in it, and again those of earlier states.
	mostText = 2 << 20
)

// history remembers the project as it was when each test last passed.
type history struct {
	// Passed gives the state of the project at each test's last pass.
	Passed map[testName]uint64
	// Snapshots gives, for each state, each file's version by path.
	Snapshots map[uint64]map[string]uint64
	// WithAssets holds the states that list more than Java source.
	WithAssets map[uint64]bool
	// Versions gives each method's hash, by the hash of its key.
	Versions map[uint64]map[uint64]uint64
}

type testName struct{ Class, Name string }

// Pass is a test that passed.
type Pass testName

func load[T any](root, name string) (value T) {
	if dir, err := cache.Workspace(root); err == nil {
		value = cache.Load[T](filepath.Join(dir, name))
	}
	return value
}

func loadHistory(root string) history {
	if h := load[history](root, historyFile); h.Passed != nil {
		return h
	}
	return load[history](root, historyVersion1)
}

// lastPass returns the state of the project in which a test last passed.
func (h history) lastPass(class, name string) (uint64, bool) {
	state := h.Passed[testName{class, name}]
	_, ok := h.Snapshots[state]
	return state, ok
}

// projectFile is a source file or an asset.
type projectFile struct {
	path     string
	version  uint64
	modified time.Time
	isAsset  bool
}

func (p Project) files() (files []projectFile) {
	for _, f := range p.Index.Files() {
		files = append(files, projectFile{f.Path, f.Hash, f.Modified, false})
	}
	for _, f := range p.Resources.Files {
		files = append(files, projectFile{f.Path, f.Hash, f.Modified, true})
	}
	return files
}

// version returns how a state differs from the present. Content that was not kept may be in git.
func (h history) version(ctx context.Context, p Project, state uint64) version {
	v := version{since: evidence.LastPass, files: map[string]oldFile{}}
	then := maps.Clone(h.Snapshots[state])
	var changed []string
	for _, f := range p.files() {
		switch was, existed := then[f.path]; {
		case !h.WithAssets[state] && (f.isAsset || !strings.HasSuffix(f.path, ".java")) || was == f.version:
		case existed:
			changed = append(changed, f.path)
		default:
			v.files[f.path] = oldFile{isNew: true}
		}
		delete(then, f.path)
	}
	then, gone := h.Snapshots[state], then
	var texts map[uint64]string
	if len(changed)+len(gone) > 0 {
		texts = load[map[uint64]string](p.Root, textsFile)
	}
	var unkept []string
	for _, path := range changed {
		old := oldFile{hashes: h.Versions[then[path]]}
		if text, ok := texts[then[path]]; ok {
			old.data = []byte(text)
		} else {
			unkept = append(unkept, path)
		}
		v.files[path] = old
	}
	for path, data := range committed(ctx, p.Root, unkept) {
		if p.versionOf(path, data) == then[path] {
			v.files[path] = oldFile{data: data}
		}
	}
	v.followMoves(p, slices.Sorted(maps.Keys(gone)), func(files []string) map[string]oldFile {
		old := map[string]oldFile{}
		for _, file := range files {
			old[file] = oldFile{hashes: h.Versions[then[file]]}
			if text, kept := texts[then[file]]; kept {
				old[file] = oldFile{data: []byte(text)}
			}
		}
		return old
	})
	return v
}

// Remember notes that the tests passed on the project as it is.
func Remember(p Project, passes []Pass) error {
	files, snapshot, sum := p.files(), map[string]uint64{}, fnv.New64a()
	for _, f := range files {
		snapshot[f.path] = f.version
		fmt.Fprintln(sum, f.path, f.version)
	}
	id := sum.Sum64()

	old := loadHistory(p.Root)
	h := history{map[testName]uint64{}, map[uint64]map[string]uint64{}, map[uint64]bool{}, map[uint64]map[uint64]uint64{}}
	maps.Copy(h.Passed, old.Passed)
	for _, pass := range passes {
		h.Passed[testName(pass)] = id
	}
	if maps.Equal(h.Passed, old.Passed) {
		return nil
	}
	// Copying only what is still referred to lets the rest go.
	for _, used := range h.Passed {
		h.Snapshots[used], h.WithAssets[used] = old.Snapshots[used], old.WithAssets[used]
	}
	h.Snapshots[id], h.WithAssets[id] = snapshot, true
	for _, files := range h.Snapshots {
		for _, version := range files {
			h.Versions[version] = old.Versions[version]
		}
	}
	for _, file := range p.Index.Files() {
		if h.Versions[file.Hash] == nil {
			h.Versions[file.Hash] = map[uint64]uint64{}
			for _, e := range file.Elements {
				h.Versions[file.Hash][keyHash(e)] = e.Hash
			}
		}
	}
	dir, err := cache.Workspace(p.Root)
	if err != nil {
		return err
	}
	if _, known := old.Snapshots[id]; !known {
		if err := cache.Save(filepath.Join(dir, textsFile), h.texts(p, files)); err != nil {
			return err
		}
	}
	return cache.Save(filepath.Join(dir, historyFile), h)
}

// texts returns the content to keep. Of a large project, that is the files edited last, which are the
// likeliest to be edited again and the least likely to be in git.
func (h history) texts(p Project, files []projectFile) map[uint64]string {
	texts, kept := map[uint64]string{}, load[map[uint64]string](p.Root, textsFile)
	slices.SortStableFunc(files, func(a, b projectFile) int { return b.modified.Compare(a.modified) })
	room := mostText
	for _, f := range files {
		if room <= 0 {
			break
		}
		if text := cmp.Or(kept[f.version], p.Index.Text(f.path)); text != "" {
			texts[f.version], room = text, room-len(text)
		}
	}
	room = mostText
	for _, version := range slices.Sorted(maps.Keys(kept)) {
		if _, used := h.Versions[version]; used && texts[version] == "" && room > 0 {
			texts[version], room = kept[version], room-len(kept[version])
		}
	}
	return texts
}

// keyHash leaves the path out, because equal files at two paths share a version.
func keyHash(e *code.Element) uint64 {
	hash := fnv.New64a()
	fmt.Fprintln(hash, e.Class.Name, e.Signature(), e.Ordinal)
	return hash.Sum64()
}
