package store

import (
	"fmt"
	"hash/fnv"
	"os"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

// Stamp changes whenever this process or another keeps something new of a workspace.
func Stamp(root string) uint64 {
	dir, _ := cache.Workspace(root) // With no cache, nothing is kept.
	entries, _ := os.ReadDir(dir)
	hash := fnv.New64a()
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ".gob.gz") {
			fmt.Fprintln(hash, entry.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return hash.Sum64()
}
