package trace

import (
	"errors"
	"syscall"
)

const sharingViolation = syscall.Errno(32)

// isHeld reports whether a JVM has a file open for writing.
func isHeld(path string) (bool, error) {
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return false, err
	}
	file, err := syscall.CreateFile(name, syscall.GENERIC_READ, syscall.FILE_SHARE_READ|syscall.FILE_SHARE_DELETE, nil, syscall.OPEN_EXISTING, 0, 0)
	if errors.Is(err, sharingViolation) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	return false, syscall.CloseHandle(file)
}
