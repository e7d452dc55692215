package testenv

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Libraries returns the jars of a line of the tracer's builds.txt.
func Libraries(t testing.TB, name string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Tool(t, "tracer"), name, "classpath"))
	if err != nil {
		t.Fatalf("%v: run scripts/setup", err)
	}
	return filepath.SplitList(string(data))
}

// Gutter runs a project's JUnit 5 tests as a click in Eclipse or VS Code does: from the editor's own
// class folders, under Eclipse's RemoteTestRunner, which reports to a socket.
type Gutter struct {
	T   testing.TB
	Dir string
}

func (g Gutter) tool(name string) string { return filepath.Join(Tool(g.T, "jdk-17"), "bin", name) }

// ClassPath returns the class folders and the libraries.
func (g Gutter) ClassPath() string {
	entries := append([]string{filepath.Join(g.Dir, "bin", "test"), filepath.Join(g.Dir, "bin", "main")}, Libraries(g.T, "eclipse")...)
	return strings.Join(entries, string(os.PathListSeparator))
}

// Compile brings the class folders up to date.
func (g Gutter) Compile() {
	g.T.Helper()
	for _, set := range []string{"main", "test"} {
		args := []string{"-J-XX:TieredStopAtLevel=1", "-g", "-proc:none", "-cp", g.ClassPath(), "-d", filepath.Join(g.Dir, "bin", set)}
		err := filepath.WalkDir(filepath.Join(g.Dir, "src", set), func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".java") {
				args = append(args, path)
			}
			return err
		})
		if out, javacErr := exec.Command(g.tool("javac"), args...).CombinedOutput(); errors.Join(err, javacErr) != nil {
			g.T.Fatalf("javac: %v\n%s", errors.Join(err, javacErr), out)
		}
	}
}

// Run runs a class, a "class:method" or a JUnit unique id, and returns what the runner told the editor.
// It fails the test if the JVM does, or prints anything.
func (g Gutter) Run(selection string, options ...string) (told string) {
	g.T.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		g.T.Fatal(err)
	}
	heard := make(chan []byte, 1)
	go func() {
		defer close(heard)
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			text, _ := io.ReadAll(conn)
			heard <- text
		}
	}()
	selector := []string{"-classNames", selection}
	if _, class, isID := strings.Cut(selection, "[class:"); isID {
		selector = []string{"-uniqueId", selection, "-classNames", class[:strings.IndexByte(class, ']')]}
	} else if strings.Contains(selection, ":") {
		selector[0] = "-test"
	}
	java := exec.CommandContext(g.T.Context(), g.tool("java"), slices.Concat([]string{"-ea"}, options, []string{
		"-cp", g.ClassPath(), "org.eclipse.jdt.internal.junit.runner.RemoteTestRunner", "-version", "3",
		"-host", "127.0.0.1", "-port", fmt.Sprint(listener.Addr().(*net.TCPAddr).Port),
		"-testLoaderClass", "org.eclipse.jdt.internal.junit5.runner.JUnit5TestLoader", "-loaderpluginname", "org.eclipse.jdt.junit5.runtime",
	}, selector)...)
	java.Dir = g.Dir
	out, err := java.CombinedOutput()
	if err := errors.Join(err, listener.Close()); err != nil || len(out) > 0 {
		g.T.Fatalf("the run of %s: %v\n%s", selection, err, out)
	}
	return string(<-heard)
}
