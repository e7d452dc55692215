//go:build unix

package build

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

// family is a command and everything that it starts. Members are known by their process group, or
// by a mark in their environment: Gradle's daemon leaves the group, and a daemon of the user's starts
// our test workers.
type family struct {
	group    int
	mark     string
	watchdog *exec.Cmd
	lifeline io.WriteCloser
}

// watchdogScript ends the family if its input closes without a word, as it does when we are killed.
const watchdogScript = `
read -r group || exit
read -r _ && exit
signal() {
	kill -s "$1" -- "-$group"
	for file in $(grep -lzxF "$mark" /proc/[0-9]*/environ); do
		file=${file#/proc/}
		kill -s "$1" "${file%/environ}"
	done
}
mark=$1
signal TERM
sleep "$2"
signal KILL
`

func startFamily(cmd *exec.Cmd) (*family, error) {
	f := &family{mark: newMark()}
	f.watchdog = exec.Command("/bin/sh", "-c", watchdogScript, "agentfl-watchdog", f.mark, fmt.Sprint(grace.Seconds()))
	f.watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	f.watchdog.Env = []string{"PATH=/usr/bin:/bin:/run/current-system/sw/bin"}
	var err error
	if f.lifeline, err = f.watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	if err := f.watchdog.Start(); err != nil {
		return nil, err
	}
	cmd.Env = append(cmd.Environ(), f.mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		_ = f.lifeline.Close()
		_ = f.watchdog.Wait()
		return nil, err
	}
	f.group = cmd.Process.Pid
	fmt.Fprintln(f.lifeline, f.group)
	return f, nil
}

// end returns when the family is gone. Test JVMs go first, since a build tool that is told to stop
// kills them before they have written their traces.
func (f *family) end(ctx context.Context) {
	members := f.members()
	tests := slices.DeleteFunc(slices.Clone(members), func(p *process.Process) bool { return !isTestJVM(arguments(p)) })
	if !signalAndWait(ctx, tests, syscall.SIGTERM) {
		signalAndWait(ctx, tests, syscall.SIGKILL)
	}
	if len(tests) > 0 {
		members = f.members()
	}
	// Members may start others until they are gone.
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGKILL} {
		if len(members) > 0 {
			signalAndWait(ctx, members, signal)
			members = f.members()
		}
	}
	fmt.Fprintln(f.lifeline, "done")
	_ = f.watchdog.Wait()
}

func (f *family) members() []*process.Process {
	return slices.DeleteFunc(processes(), func(p *process.Process) bool {
		if group, _ := syscall.Getpgid(int(p.Pid)); group == f.group {
			return !alive(p)
		}
		// Where the environment of other processes is hidden, our Gradle script shows the mark as a property.
		env, err := p.Environ()
		if err != nil {
			return !slices.Contains(arguments(p), "-D"+f.mark)
		}
		return !slices.Contains(env, f.mark)
	})
}

func signalAndWait(ctx context.Context, all []*process.Process, signal syscall.Signal) bool {
	for _, p := range all {
		_ = syscall.Kill(int(p.Pid), signal)
	}
	return waitFor(ctx, func() bool { return !slices.ContainsFunc(all, alive) })
}

func alive(p *process.Process) bool {
	status, err := p.Status()
	return err == nil && !strings.Contains(strings.Join(status, ""), process.Zombie)
}
