package build

import (
	"os"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// link makes a link in the copy. A folder gets a junction, since a symbolic link needs developer mode.
func link(target, path string, folder bool) error {
	if !folder {
		return os.Symlink(target, path)
	}
	if err := os.Mkdir(path, 0o755); err != nil {
		return err
	}
	err := pointAt(target, path)
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}

func pointAt(target, folder string) error {
	file, err := winio.OpenForBackup(folder, windows.GENERIC_WRITE, 0, windows.OPEN_EXISTING)
	if err != nil {
		return err
	}
	defer file.Close()
	data := winio.EncodeReparsePoint(&winio.ReparsePoint{Target: target, IsMountPoint: true})
	return windows.DeviceIoControl(windows.Handle(file.Fd()), windows.FSCTL_SET_REPARSE_POINT, &data[0], uint32(len(data)), nil, 0, new(uint32), nil)
}
