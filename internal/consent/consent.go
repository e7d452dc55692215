// Package consent keeps the user's answer to whether a workspace's tests may be re-run. Every front
// end shares it. The answer is kept outside the workspace, where a cloned repository cannot forge it.
package consent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

// Answer is what the user said about re-running tests.
type Answer int

// The answers.
const (
	Unanswered Answer = iota
	Allowed
	Denied
)

const formatVersion = 1

// record is the content of an answer's file.
type record struct {
	Version   int    `json:"version"`
	Workspace string `json:"workspace"`
	Rerun     bool   `json:"rerun"`
}

func pathOf(root string) (string, error) {
	dir, err := cache.ConfigDir()
	return filepath.Join(dir, "rerun", cache.ID(root)+".json"), err
}

// Read returns the answer for the workspace at the real path root. With an error it is Unanswered.
func Read(root string) (Answer, error) {
	path, err := pathOf(root)
	if err != nil {
		return Unanswered, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Unanswered, nil
	} else if err != nil {
		return Unanswered, err
	}
	var r record
	if err := json.Unmarshal(data, &r); err != nil {
		return Unanswered, fmt.Errorf("%s: %w", path, err)
	}
	switch {
	case r.Version != formatVersion || r.Workspace != root:
		return Unanswered, fmt.Errorf("%s is for another version or workspace", path)
	case r.Rerun:
		return Allowed, nil
	}
	return Denied, nil
}

// Write stores the answer for the workspace at the real path root.
func Write(root string, allowed bool) error {
	path, err := pathOf(root)
	if err != nil {
		return err
	}
	data, err := json.Marshal(record{formatVersion, root, allowed})
	if err != nil {
		return err
	}
	return cache.WriteFile(path, append(data, '\n'))
}

// Forget removes the answer. A file that cannot be read is no answer, and is left alone.
func Forget(root string) error {
	if answer, _ := Read(root); answer == Unanswered {
		return nil
	}
	path, err := pathOf(root)
	if err != nil {
		return err
	}
	return os.Remove(path)
}
