//go:build unix

package trace

import (
	"os"
	"syscall"
)

// isHeld reports whether a JVM has its lock on a file. Java's locks are those of fcntl.
func isHeld(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_RDLCK}
	err = syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock)
	return lock.Type != syscall.F_UNLCK, err
}
