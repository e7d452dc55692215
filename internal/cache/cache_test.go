package cache

import (
	"os"
	"testing"
	"time"
)

func TestDropUnused(t *testing.T) {
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	folder := func(root string, age time.Duration) string {
		dir, err := Workspace(root)
		if err == nil {
			err = os.Chtimes(dir, time.Time{}, time.Now().Add(-age))
		}
		if err != nil {
			t.Fatal(err)
		}
		return dir
	}
	own, recent, unused := folder("/own", 2*keepUnused), folder("/recent", keepUnused/2), folder("/unused", 2*keepUnused)
	DropUnused(own)
	for dir, want := range map[string]bool{own: true, recent: true, unused: false} {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: kept is %v, want %v", dir, err == nil, want)
		}
	}
}
