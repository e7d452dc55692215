package localizer

import (
	"log/slog"
	"os"
	"path/filepath"
	"strconv"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

// clearedFile holds the stamp of the reports whose result the user cleared, so that a restart does not bring it back.
const clearedFile = "cleared-v1"

// cleared says whether the user has cleared the result of the reports with a stamp.
type cleared struct {
	is    bool
	stamp uint64
}

func loadCleared(root string) cleared {
	dir, err := cache.Workspace(root)
	if err != nil {
		return cleared{}
	}
	data, _ := os.ReadFile(filepath.Join(dir, clearedFile))
	stamp, err := strconv.ParseUint(string(data), 10, 64)
	return cleared{err == nil, stamp}
}

func (c cleared) save(root string) {
	dir, err := cache.Workspace(root)
	if err == nil && c.is {
		err = cache.WriteFile(filepath.Join(dir, clearedFile), strconv.AppendUint(nil, c.stamp, 10))
	} else if err == nil {
		err = os.RemoveAll(filepath.Join(dir, clearedFile))
	}
	if err != nil {
		slog.Warn("cannot note whether the result was cleared", "folder", root, "error", err)
	}
}
