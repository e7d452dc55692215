package build

import (
	"context"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"unsafe"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

// family is a command and everything that it starts: a job, which Windows ends when we do. Test JVMs
// that a daemon of the user's starts are outside the job, and are known by a mark.
type family struct {
	job  windows.Handle
	mark string
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job, newMark()}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	withAddress(&limits, func(address uintptr, size uint32) {
		_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, address, size)
	})
	if err == nil {
		cmd.Env = append(cmd.Environ(), f.mark)
		// What it started before it joined the job would stay outside.
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED}
		err = start(cmd)
	}
	if err == nil {
		if err = f.adopt(cmd.Process.Pid); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	return f, nil
}

// adopt puts a suspended process in the job, and lets it run.
func (f *family) adopt(pid int) error {
	handle, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	if err := windows.AssignProcessToJobObject(f.job, handle); err != nil {
		return err
	}
	return (&process.Process{Pid: int32(pid)}).Resume()
}

// end kills the family: Windows has no polite way to end a process without a console. It returns when
// the family is gone, since its open files cannot be replaced until then.
func (f *family) end(ctx context.Context) {
	defer func() { _ = windows.CloseHandle(f.job) }()
	members := f.inJob()
	if ctx.Err() != nil {
		for _, p := range processes() {
			if slices.Contains(arguments(p), "-D"+f.mark) && p.Kill() == nil {
				members = append(members, p)
			}
		}
	}
	_ = windows.TerminateJobObject(f.job, 1)
	waitFor(ctx, func() bool { return !slices.ContainsFunc(members, alive) })
}

func (f *family) inJob() (members []*process.Process) {
	var list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		assigned, listed uint32
		ids              [256]uintptr
	}
	withAddress(&list, func(address uintptr, size uint32) {
		// With an error the list is short, and we wait for fewer.
		_ = windows.QueryInformationJobObject(f.job, windows.JobObjectBasicProcessIdList, address, size, nil)
	})
	for _, id := range list.ids[:list.listed] {
		members = append(members, &process.Process{Pid: int32(id)})
	}
	return members
}

// withAddress keeps a value in place for a call that takes its address as a number.
func withAddress[T any](value *T, call func(address uintptr, size uint32)) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(value)
	call(uintptr(unsafe.Pointer(value)), uint32(unsafe.Sizeof(*value)))
}
