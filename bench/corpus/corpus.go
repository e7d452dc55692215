// Package corpus reads the benchmark's bugs and the results kept for them, and scores rankings.
package corpus

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	manifestVersion = 1
	// A bug is large if its failing tests run more methods than this.
	largeAbove = 200
)

// ManifestPath is relative to the repository.
var ManifestPath = filepath.Join("bench", "manifest.json")

// Bug is a release of a library with one method put back to its form in an older release.
type Bug struct {
	ID, Library, Release, Older string
	// File is relative to the bug's project. Line and EndLine bound the method in it.
	File, Class, Method string
	Parameters          []string
	Line, EndLine       int
	// FailingTests are named as "pkg.Class#method".
	TestClasses, FailingTests []string
	// MethodsRun counts the production methods that the failing tests run.
	MethodsRun int
	// Slip is set, and Older is not, if the method is the release's with one token changed.
	Slip *Slip
}

// Slip is a token of a file and what stands in its place. Lines count from 1, and columns from 0.
type Slip struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	From   string `json:"from"`
	To     string `json:"to"`
}

// Large reports whether the failing tests run more than 200 methods.
func (b Bug) Large() bool { return b.MethodsRun > largeAbove }

// Is reports whether the suspect is the method that was put back. Lines tell overloads apart.
func (b Bug) Is(s localizer.Suspect) bool {
	return s.Path == b.File && s.Method == b.Method && b.Line <= s.Line && s.Line <= b.EndLine
}

// Key names the method as the miner does.
func (b Bug) Key() string {
	return b.Class + "#" + b.Method + "(" + strings.Join(b.Parameters, ",") + ")"
}

// Harmless lists, by key, methods whose older form has other bytecode but failed no test that was tried.
type Harmless struct {
	Library, Older string
	Methods        []string
}

// Manifest is the frozen corpus.
type Manifest struct {
	Version int
	// Aside names the programs that no weight is fitted on and no signal is chosen by.
	Aside       []string
	Bugs, Slips []Bug
	Harmless    []Harmless
}

// Part returns the real bugs and the slips of the programs that are set aside, or of the others.
func (m Manifest) Part(aside bool) []Bug {
	return slices.DeleteFunc(slices.Concat(m.Bugs, m.Slips), func(b Bug) bool { return slices.Contains(m.Aside, b.Library) != aside })
}

// Read reads a manifest.
func Read(path string) (Manifest, error) {
	var m Manifest
	if err := ReadJSON(path, &m); err != nil {
		return Manifest{}, err
	}
	if m.Version != manifestVersion {
		return Manifest{}, fmt.Errorf("%s has version %d, not %d", path, m.Version, manifestVersion)
	}
	return m, nil
}

// Dir returns the folder that holds all that the benchmark downloads and keeps.
func Dir() (string, error) {
	if dir := os.Getenv("AGENTFL_BENCH_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder (%w): set AGENTFL_BENCH_DIR", err)
	}
	return filepath.Join(dir, "agentfl-bench"), nil
}

// Evidence says what the product had to go on.
type Evidence string

// The results kept for each bug.
const (
	Untraced     Evidence = "untraced"
	Traced       Evidence = "traced"
	Experimented Evidence = "experimented"
)

// Store is the folder of one collection.
type Store string

// Open returns the store of a mode of collection, "quick" or "maven".
func Open(mode string) (Store, error) {
	if mode != "quick" && mode != "maven" {
		return "", fmt.Errorf("the mode is quick or maven, not %q", mode)
	}
	dir, err := Dir()
	return Store(filepath.Join(dir, mode)), err
}

// ResultPath returns the file that holds the product's JSON for a bug.
func (s Store) ResultPath(b Bug, e Evidence) string {
	return filepath.Join(string(s), "results", b.ID+"."+string(e)+".json")
}

// Result reads a kept result, with all its suspects. The error is fs.ErrNotExist if there is none.
func (s Store) Result(b Bug, e Evidence) (*localizer.Result, error) {
	result := new(localizer.Result)
	return result, ReadJSON(s.ResultPath(b, e), result)
}

// ReadJSON decodes a file into value, and names the file if it cannot.
func ReadJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
