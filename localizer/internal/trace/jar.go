package trace

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

// ASMVersion is the release of org.ow2.asm:asm that the tracer is built with.
const ASMVersion = "9.9.1"

//go:embed agent/*.java
var sources embed.FS

// ErrNoJDK means that the tracer has to be compiled and there is no compiler.
var ErrNoJDK = errors.New("no JDK found to build the tracer with: install one, and set JAVA_HOME or put javac on PATH")

// Fetch returns the path of a jar from a Maven repository.
type Fetch func(ctx context.Context, group, artifact, version string) (jar string, err error)

// Jar returns the path of the tracer's jar in the cache. A packaged build carries it; any other
// builds it on first use.
func Jar(ctx context.Context, fetch Fetch) (string, error) {
	path, err := cachedJar(ctx, fetch)
	if err == nil {
		renewStanding(path)
	}
	return path, err
}

func cachedJar(ctx context.Context, fetch Fetch) (string, error) {
	dir, err := cache.Dir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "tracer", fingerprint()+".jar")
	if usable(path) {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", fmt.Errorf("cannot keep the tracer (%w): set AGENTFL_CACHE_DIR to a folder that you can write", err)
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", fmt.Errorf("waiting for the tracer's build: %w", err)
	}
	defer lock.Close()
	if usable(path) {
		return path, nil
	}
	jar := packaged
	if jar == nil {
		if jar, err = Build(ctx, fetch); err != nil {
			return "", err
		}
	}
	return path, cache.WriteFile(path, jar)
}

// usable rejects a damaged jar, which would stop the user's JVM from starting.
func usable(path string) bool {
	jar, err := zip.OpenReader(path)
	return err == nil && jar.Close() == nil
}

func fingerprint() string {
	hash := sha256.New()
	hash.Write([]byte(ASMVersion))
	files, _ := fs.Glob(sources, "agent/*")
	for _, name := range files {
		data, _ := sources.ReadFile(name)
		hash.Write(data)
	}
	hash.Write(packaged)
	return fmt.Sprintf("agent-%x", hash.Sum(nil)[:8])
}

// Build compiles the tracer for Java 8 and returns its jar, which holds ASM under another name.
func Build(ctx context.Context, fetch Fetch) ([]byte, error) {
	javac, err := findJavac()
	if err != nil {
		return nil, err
	}
	asmPath, err := fetch(ctx, "org.ow2.asm", "asm", ASMVersion)
	if err != nil {
		return nil, fmt.Errorf("fetching org.ow2.asm:asm:%s to build the tracer: %w", ASMVersion, err)
	}
	asm, err := zip.OpenReader(asmPath)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): delete it and try again", asmPath, err)
	}
	defer asm.Close()
	work, err := os.MkdirTemp("", "agentfl-tracer-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	if err := os.CopyFS(work, sources); err != nil {
		return nil, err
	}
	if asmPath, err = filepath.Abs(asmPath); err != nil {
		return nil, err
	}
	files, _ := fs.Glob(sources, "agent/*")
	compile := exec.CommandContext(ctx, javac, append([]string{
		"-J-XX:TieredStopAtLevel=1", "-source", "8", "-target", "8", "-nowarn", "-proc:none",
		"-encoding", "UTF-8", "-classpath", asmPath, "-d", ".",
	}, files...)...)
	compile.Dir = work
	// javac may be a version manager's script, whose child outlives it and keeps the output open.
	compile.WaitDelay = 250 * time.Millisecond
	if out, err := compile.CombinedOutput(); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, fmt.Errorf("%s could not build the tracer (%w); it needs JDK 8 or later:\n%s", javac, err, bytes.TrimSpace(out))
	}
	classes := map[string][]byte{}
	if err := errors.Join(addClasses(classes, os.DirFS(work)), addClasses(classes, asm)); err != nil {
		return nil, fmt.Errorf("packing the tracer: %w", err)
	}
	return zipOf(classes)
}

// relocate hides our ASM from an application that has its own. The two names are of one length,
// so a class file needs no other change.
var relocate = strings.NewReplacer("org/objectweb/asm", "java/agentfl/asm9", "org.objectweb.asm", "java.agentfl.asm9")

func addClasses(classes map[string][]byte, from fs.FS) error {
	return fs.WalkDir(from, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".class") || !strings.Contains(relocate.Replace(name), "agentfl/") {
			return err
		}
		data, err := fs.ReadFile(from, name)
		classes[relocate.Replace(name)] = []byte(relocate.Replace(string(data)))
		return err
	})
}

// zipOf stores files uncompressed, since every traced JVM reads them as it starts.
func zipOf(files map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		size := uint64(len(files[name]))
		// With sizes up front there is no data descriptor, which Java refuses on a stored entry.
		entry, err := archive.CreateRaw(&zip.FileHeader{
			Name: name, ReaderVersion: 10, CRC32: crc32.ChecksumIEEE(files[name]), CompressedSize64: size, UncompressedSize64: size,
		})
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

func findJavac() (string, error) {
	if home := os.Getenv("JAVA_HOME"); home != "" {
		if path, err := exec.LookPath(filepath.Join(home, "bin", "javac")); err == nil {
			return filepath.Abs(path)
		}
	}
	path, err := exec.LookPath("javac")
	if err != nil {
		return "", ErrNoJDK
	}
	return path, nil
}
