package llm

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

const (
	cacheFolder   = "answers-v1"
	maxCacheBytes = 32 << 20
	// blockBytes is the least that a file takes on disk.
	blockBytes = 4096
)

// answerCache keeps each accepted reply in a file named for its question. It never fails: without
// it a question is simply asked again. Replies are parsed anew, so a damaged file is a miss.
type answerCache struct {
	dir   string // empty if there is no cache
	limit int64

	mu sync.Mutex // guards free
	// free is what may be written before the folder is measured again.
	free int64
}

func openCache() *answerCache {
	dir, err := cache.Dir()
	if err != nil {
		return &answerCache{}
	}
	return &answerCache{dir: filepath.Join(dir, cacheFolder), limit: maxCacheBytes}
}

func cacheKey(server, model string, m Request) string {
	sum := sha256.Sum256([]byte(encode([]any{server, model, m.System, m.User, m.Shape.schema(true), m.Sample})))
	return hex.EncodeToString(sum[:20])
}

func (c *answerCache) get(key string) (string, bool) {
	if c.dir == "" {
		return "", false
	}
	path := filepath.Join(c.dir, key)
	data, err := os.ReadFile(path)
	if err != nil {
		return "", false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return string(data), true
}

func (c *answerCache) put(key, reply string) {
	if c.dir == "" || cache.WriteFile(filepath.Join(c.dir, key), []byte(reply)) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.free -= max(int64(len(reply)), blockBytes); c.free < 0 {
		c.free = c.limit - c.prune()
	}
}

// prune removes the answers that were used longest ago, leaving a quarter of the limit free, and
// returns the size of the rest.
func (c *answerCache) prune() (size int64) {
	entries, _ := os.ReadDir(c.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		bytes := max(file.Size(), blockBytes)
		if size+bytes <= c.limit*3/4 || os.Remove(filepath.Join(c.dir, file.Name())) != nil {
			size += bytes
		}
	}
	return size
}
