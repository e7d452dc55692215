//go:build unix

package build

import "os"

func link(target, path string, _ bool) error { return os.Symlink(target, path) }
