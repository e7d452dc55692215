package changes

import (
	"fmt"
	"hash/fnv"
	"maps"
	"path/filepath"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

const historyFile = "passes-v1.gob.gz"

// history remembers the source as it was when each test last passed. It holds hashes, no code.
type history struct {
	// Passed gives the state of the source at each test's last pass.
	Passed map[testName]uint64
	// Snapshots gives, for each state, each file's version by path.
	Snapshots map[uint64]map[string]uint64
	// Versions gives each method's hash, by the hash of its key.
	Versions map[uint64]map[uint64]uint64

	// compared is not stored. It spares each failure from comparing the same elements again.
	compared map[uint64]map[*code.Element]difference
}

type testName struct{ Class, Name string }

// Pass is a test that passed.
type Pass struct{ Class, Name string }

func loadHistory(root string) *history {
	var h history
	if dir, err := cache.Workspace(root); err == nil {
		h = cache.Load[history](filepath.Join(dir, historyFile))
	}
	h.compared = map[uint64]map[*code.Element]difference{}
	return &h
}

// lastPass returns the state of the source in which a test last passed, or 0 and false.
func (h *history) lastPass(class, name string) (uint64, bool) {
	state := h.Passed[testName{class, name}]
	if _, ok := h.Snapshots[state]; !ok {
		return 0, false
	}
	return state, true
}

// since returns a function that compares an element with its version in a state of the source.
func (h *history) since(state uint64) func(*code.Element) difference {
	if h.compared[state] == nil {
		h.compared[state] = map[*code.Element]difference{}
	}
	files, known := h.Snapshots[state], h.compared[state]
	return func(e *code.Element) difference {
		d, ok := known[e]
		if ok {
			return d
		}
		if hash, existed := h.Versions[files[e.Path]][keyHash(e)]; !existed {
			d = added
		} else if hash != e.Hash {
			d = edited
		}
		known[e] = d
		return d
	}
}

// Remember notes that the tests passed on the source of index.
func Remember(root string, index code.Index, passes []Pass) error {
	snapshot := map[string]uint64{}
	sum := fnv.New64a()
	for _, file := range index.Files() {
		snapshot[file.Path] = file.Hash
		fmt.Fprintln(sum, file.Path, file.Hash)
	}
	id := sum.Sum64()

	old := loadHistory(root)
	h := history{Passed: map[testName]uint64{}, Snapshots: map[uint64]map[string]uint64{}, Versions: map[uint64]map[uint64]uint64{}}
	maps.Copy(h.Passed, old.Passed)
	for _, pass := range passes {
		h.Passed[testName{pass.Class, pass.Name}] = id
	}
	if maps.Equal(h.Passed, old.Passed) {
		return nil
	}
	// Copying only what is still referred to lets the rest go.
	for _, used := range h.Passed {
		h.Snapshots[used] = old.Snapshots[used]
	}
	h.Snapshots[id] = snapshot
	for _, files := range h.Snapshots {
		for _, version := range files {
			h.Versions[version] = old.Versions[version]
		}
	}
	for _, file := range index.Files() {
		if h.Versions[file.Hash] == nil {
			h.Versions[file.Hash] = map[uint64]uint64{}
			for _, m := range file.Elements {
				h.Versions[file.Hash][keyHash(m)] = m.Hash
			}
		}
	}
	dir, err := cache.Workspace(root)
	if err != nil {
		return err
	}
	return cache.Save(filepath.Join(dir, historyFile), h)
}

// keyHash leaves the path out, because equal files at two paths share a version.
func keyHash(m *code.Element) uint64 {
	hash := fnv.New64a()
	fmt.Fprintln(hash, m.Class.Name, m.Signature(), m.Ordinal)
	return hash.Sum64()
}
