package kotlin

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	grammar "github.com/smacker/go-tree-sitter/kotlin"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm/jvmtest"
)

func BenchmarkLoad(b *testing.B) {
	from, root, old := os.DirFS(library(b)), b.TempDir(), time.Now().Add(-time.Hour)
	var paths []string
	err := fs.WalkDir(from, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".kt") {
			return err
		}
		data, err := fs.ReadFile(from, name)
		if err != nil {
			return err
		}
		paths = append(paths, filepath.Join(jvmtest.Write(b, root, map[string]string{name: string(data)}), name))
		return os.Chtimes(paths[len(paths)-1], old, old)
	})
	if err != nil {
		b.Fatal(err)
	}
	jvmtest.TimeLoad(b, Language, grammar.GetLanguage(), root, paths)
}
