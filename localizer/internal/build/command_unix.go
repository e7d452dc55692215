//go:build unix

package build

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

var passedOn = []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP}

func start(cmd *exec.Cmd) error { return cmd.Start() }

// passOn sends the signal to the command, unless the terminal has sent it to both of us.
func passOn(p *os.Process, signal os.Signal) {
	if (signal == syscall.SIGINT || signal == syscall.SIGQUIT) && inForeground() {
		return
	}
	_ = p.Signal(signal)
}

func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}

func shellCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
