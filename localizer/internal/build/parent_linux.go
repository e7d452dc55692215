package build

import (
	"os/exec"
	"syscall"
)

// dieWithParent asks the command to end if this process is killed.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
}
