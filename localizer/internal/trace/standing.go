package trace

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

// The standing option is the one that users keep in their run configurations. It names files in the
// settings folder, which outlasts the cache. Those names can never change.
const (
	standingDir = "jvm-v1"
	starterJar  = "agentfl.jar"
	starter     = "agentfl/Start.class"
)

// Standing installs the tracer's jar for the project at the real path root, and returns the standing
// option, as one unquoted argument. With no jar it makes do with the one that is installed.
func Standing(jar, root string, inbox Inbox) (string, error) {
	settings, err := cache.ConfigDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(settings, standingDir)
	if strings.Contains(dir, "=") {
		return "", fmt.Errorf("the JVM cannot load the tracer from %s, which holds '=': set AGENTFL_CONFIG_DIR to another folder", dir)
	}
	// The disk may be full, and Windows replaces no jar while a JVM has it open.
	if err := install(jar, dir); err != nil && (!usable(filepath.Join(dir, starterJar)) || !usable(filepath.Join(dir, "classes.jar"))) {
		return "", fmt.Errorf("cannot install the tracer in %s: %w", dir, err)
	}
	config := Config{Detail: true, Launch: true, Results: true}.encode()
	config = fmt.Appendf(config, "inbox %s %s\n", percentEncoded(string(inbox)), percentEncoded(root))
	if err := update(filepath.Join(dir, cache.ID(root), "config"), config); err != nil {
		return "", fmt.Errorf("cannot install the tracer in %s: %w", dir, err)
	}
	return "-javaagent:" + filepath.Join(dir, starterJar) + "=" + cache.ID(root), nil
}

// renewStanding brings an installed tracer up to date. A JVM that has both options takes the classes
// of whichever comes first.
func renewStanding(jar string) {
	if settings, err := cache.ConfigDir(); err == nil && usable(filepath.Join(settings, standingDir, starterJar)) {
		_ = install(jar, filepath.Join(settings, standingDir)) // The older one still works.
	}
}

func install(jar, dir string) error {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return err
	}
	defer archive.Close()
	classes := map[string][]byte{}
	for _, file := range archive.File {
		if classes[file.Name], err = fs.ReadFile(archive, file.Name); err != nil {
			return err
		}
	}
	start, startErr := zipOf(map[string][]byte{"META-INF/MANIFEST.MF": manifest("agentfl.Start"), starter: classes[starter]})
	delete(classes, starter)
	tracer, tracerErr := zipOf(classes)
	if err := errors.Join(startErr, tracerErr); err != nil {
		return err
	}
	return errors.Join(update(filepath.Join(dir, "classes.jar"), tracer), update(filepath.Join(dir, starterJar), start))
}

// update writes only what has changed, and in one step, so a failure leaves the file as it was.
func update(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return cache.WriteFile(path, data)
}
