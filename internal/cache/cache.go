// Package cache says where the product keeps files, and writes them so that a crash leaves no half.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// Dir returns the user's cache folder for this product, which may not exist yet.
func Dir() (string, error) {
	return userDir("AGENTFL_CACHE_DIR", os.UserCacheDir)
}

// ConfigDir returns the folder for what must outlast the cache, which may not exist yet.
func ConfigDir() (string, error) {
	return userDir("AGENTFL_CONFIG_DIR", os.UserConfigDir)
}

func userDir(variable string, system func() (string, error)) (string, error) {
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := system()
	if err != nil {
		return "", fmt.Errorf("%w: set %s", err, variable)
	}
	return filepath.Join(dir, "agentfl"), nil
}

// ID makes a file name of a workspace's path.
func ID(root string) string {
	sum := sha256.Sum256([]byte(root))
	return hex.EncodeToString(sum[:8])
}

// Workspace creates and returns the cache folder of the workspace at the absolute path root.
func Workspace(root string) (string, error) {
	dir, err := Dir()
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	dir = filepath.Join(dir, "workspaces", ID(root))
	return dir, os.MkdirAll(dir, 0o700)
}

// keepUnused is how long a workspace's folder outlasts the last write to it.
const keepUnused = 90 * 24 * time.Hour

// DropUnused removes the folders of other workspaces than that of the folder own, which [Workspace]
// gave, if they have long been unused.
func DropUnused(own string) {
	entries, _ := os.ReadDir(filepath.Dir(own))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != filepath.Base(own) && time.Since(info.ModTime()) > keepUnused {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(own), entry.Name())) // The next call tries again.
		}
	}
}

// Partial matches the files that a process leaves if it is killed in [WriteFile].
const Partial = ".partial-*"

// WriteFile replaces the file at path in one step, creating its folder if need be.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), Partial)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	// Windows refuses for as long as a reader or a virus scanner has either file open.
	return robustio.Rename(file.Name(), path)
}
