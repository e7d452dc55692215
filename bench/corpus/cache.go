package corpus

import (
	"path/filepath"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

// WorkspaceCache returns the part of a cache that the product keeps for one project.
func WorkspaceCache(cacheDir, project string) string {
	if resolved, err := filepath.EvalSymlinks(project); err == nil {
		project = resolved
	}
	return filepath.Join(cacheDir, "workspaces", cache.ID(project))
}
