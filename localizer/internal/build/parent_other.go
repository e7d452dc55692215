//go:build !linux

package build

import "os/exec"

// dieWithParent does nothing: only Linux signals a process when its parent dies.
func dieWithParent(*exec.Cmd) {}
