//go:build linux

package java

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm/jvmtest"

	grammar "github.com/smacker/go-tree-sitter/java"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// unpackJDK writes the first files of the JDK's source, up to that many lines.
func unpackJDK(b *testing.B, lines int) (root string, paths []string) {
	archive, err := zip.OpenReader(filepath.Join(testenv.Tool(b, "jdk-17"), "lib", "jvm", "lib", "src.zip"))
	if err != nil {
		b.Fatal(err)
	}
	defer archive.Close()
	root, old := b.TempDir(), time.Now().Add(-time.Hour)
	for _, f := range archive.File {
		if lines <= 0 || !strings.HasSuffix(f.Name, ".java") {
			continue
		}
		data, err := fs.ReadFile(archive, f.Name)
		if err != nil {
			b.Fatal(err)
		}
		path := filepath.Join(jvmtest.Write(b, root, map[string]string{f.Name: string(data)}), f.Name)
		if err := os.Chtimes(path, old, old); err != nil {
			b.Fatal(err)
		}
		paths, lines = append(paths, path), lines-strings.Count(string(data), "\n")
	}
	return root, paths
}

func BenchmarkLoad(b *testing.B) {
	for _, lines := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(lines), func(b *testing.B) {
			root, paths := unpackJDK(b, lines)
			jvmtest.TimeLoad(b, Language, grammar.GetLanguage(), root, paths)
		})
	}
}
