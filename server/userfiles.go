package server

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// userFile returns a path in the folder that an environment variable names, or else in ours under
// the system's.
func userFile(variable string, system func() (string, error), elem ...string) (string, error) {
	dir := os.Getenv(variable)
	if dir == "" {
		parent, err := system()
		if err != nil {
			return "", fmt.Errorf("%w: set %s", err, variable)
		}
		dir = filepath.Join(parent, "agentfl")
	}
	return filepath.Abs(filepath.Join(dir, filepath.Join(elem...)))
}

func workspaceID(root string) string {
	sum := sha256.Sum256([]byte(root))
	return hex.EncodeToString(sum[:8])
}

// writeFile replaces a file in one step, since another editor's server may be reading it.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
