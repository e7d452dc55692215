package build

import (
	"os"

	"github.com/shirou/gopsutil/v4/process"
)

var passedOn = []os.Signal{os.Interrupt}

// passOn has nothing to do: the console sends Ctrl-C to every process that is attached to it.
func passOn(*os.Process, os.Signal) {}

func shellCode(state *os.ProcessState) int { return state.ExitCode() }

func alive(p *process.Process) bool {
	exists, _ := process.PidExists(p.Pid)
	return exists
}
