// Command pack writes the tracer's jar, for packaged builds to embed.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: pack JAR")
		os.Exit(2)
	}
	if err := pack(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func pack(path string) error {
	dir, err := os.MkdirTemp("", "agentfl-pack-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	jar, err := trace.Build(context.Background(), func(ctx context.Context, group, artifact, version string) (string, error) {
		fetch := exec.CommandContext(ctx, "mvn", "--batch-mode", "--quiet", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy",
			"-Dartifact="+group+":"+artifact+":"+version, "-DoutputDirectory="+dir)
		fetch.Dir = dir
		if out, err := fetch.CombinedOutput(); err != nil {
			return "", fmt.Errorf("mvn: %w\n%s", err, out)
		}
		return filepath.Join(dir, artifact+"-"+version+".jar"), nil
	})
	if err != nil {
		return err
	}
	return os.WriteFile(path, jar, 0o644)
}
