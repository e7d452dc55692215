package mistakes

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// Setting says what the product may know of the edits.
type Setting string

const (
	// Only has the mistake as the one uncommitted edit.
	Only Setting = "only"
	// Among has the mistake and its harmless edits uncommitted.
	Among Setting = "among"
	// Off is --changes off.
	Off Setting = "off"
	// Committed has the mistake committed, and only its harmless edits uncommitted.
	Committed Setting = "committed"
)

// Settings lists them all.
var Settings = []Setting{Only, Among, Off, Committed}

// Store is the folder of a collection.
type Store string

// Beside returns the store that lies beside one of the library benchmark. It may not exist yet.
func Beside(libraries corpus.Store) Store {
	return Store(filepath.Join(filepath.Dir(string(libraries)), "apps"))
}

// Path returns a path in the store.
func (s Store) Path(parts ...string) string { return filepath.Join(string(s), filepath.Join(parts...)) }

// Workspace returns the project that holds a mistake or a pair.
func (s Store) Workspace(id string) string { return s.Path("workspaces", id) }

// ResultPath returns the file that holds the product's JSON for a mistake or a pair.
func (s Store) ResultPath(id string, setting Setting, traced bool) string {
	if !traced {
		setting += ".untraced"
	}
	return s.Path("results", id+"."+string(setting)+".json")
}

// Result reads a kept result, with all its suspects. The error is fs.ErrNotExist if there is none.
func (s Store) Result(id string, setting Setting, traced bool) (*localizer.Result, error) {
	result := new(localizer.Result)
	return result, corpus.ReadJSON(s.ResultPath(id, setting, traced), result)
}

// Cases loads the mistakes that have a result in this setting, in the manifest's order.
func (s Store) Cases(m Manifest, setting Setting, traced bool) ([]Case, error) {
	var cases []Case
	for _, mistake := range m.Mistakes {
		result, err := s.Result(mistake.ID, setting, traced)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		text, err := os.ReadFile(filepath.Join(s.Workspace(mistake.ID), mistake.File))
		if err != nil {
			return nil, err
		}
		c := Case{Mistake: mistake, Result: result, Text: strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")}
		c.First, c.Last = mistake.LinesAmong(m.Around(mistake))
		cases = append(cases, c)
	}
	return cases, nil
}
