package build_test

// Unlike the other tests of this package, these run on every system, and under Wine.

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folder makes files, given as names and texts, in a folder with an awkward name.
func folder(t *testing.T, pairs ...string) string {
	t.Helper()
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	dir := filepath.Join(t.TempDir(), "Zoë (R&D)")
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(dir, pair[0])
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(pair[1]), 0o755))
	}
	return dir
}

// script writes one that passes its arguments to a command, as Maven's and Gradle's do.
func script(t *testing.T, path, command string) string {
	t.Helper()
	text := "#!/bin/sh\n" + command + ` "$@"` + "\n"
	if runtime.GOOS == "windows" {
		path, text = path+".cmd", "@"+command+" %*\r\n"
	}
	check(t, os.WriteFile(path, []byte(text), 0o755))
	return path
}

func TestArgumentsPassThroughAScript(t *testing.T) {
	dir := folder(t, "Echo.java", `class Echo { public static void main(String[] all) throws Exception {
		for (String one : all) System.out.println("[" + java.net.URLEncoder.encode(one, "UTF-8") + "]"); } }`)
	script(t, filepath.Join(dir, "tool"), "java Echo.java")
	want := []string{"plain", "two words", "", "a&b|c>d", "(x)^", "-Dtest=a/B,a/B$*#m*+n*", "*.java", "!PATH!", `C:\a b\`, "it's", `-Dx="a b"`, "é"}
	if os.Getenv("WINELOADER") == "" { // Wine's cmd.exe expands variables twice.
		want = append(want, "%PATH%", "100%")
	}
	for _, name := range []string{filepath.Join(dir, "tool"), "./tool"} {
		var out, problems bytes.Buffer
		code, _, err := build.Command{Args: append([]string{name}, want...), Dir: dir, Stdout: &out, Stderr: &problems}.Run(t.Context(), "")
		var got []string
		for line := range strings.FieldsSeq(out.String()) {
			arg, _ := url.QueryUnescape(strings.Trim(line, "[]"))
			got = append(got, arg)
		}
		if code != 0 || err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: code %d, %v, %s\n got %q\nwant %q", name, code, err, &problems, got, want)
		}
	}
}

func TestTwoPipesStayApart(t *testing.T) {
	dir := folder(t, "empty", "")
	var ends [2]struct{ r, w *os.File }
	for i := range ends {
		r, w, err := os.Pipe()
		check(t, err)
		defer r.Close()
		ends[i].r, ends[i].w = r, w
	}
	code, _, err := build.Command{Args: []string{script(t, filepath.Join(dir, "tool"), "java"), "-no-such-option"}, Stdout: ends[0].w, Stderr: ends[1].w}.Run(t.Context(), "")
	check(t, err)
	check(t, ends[0].w.Close())
	check(t, ends[1].w.Close())
	if line, _ := bufio.NewReader(ends[1].r).ReadString(0); code != 1 || !strings.Contains(line, "-no-such-option") {
		t.Errorf("the exit code is %d, and the standard error has %q", code, line)
	}
}

func TestStopEndsWhatAScriptStarted(t *testing.T) {
	dir := folder(t, "Stay.java", `class Stay { public static void main(String[] all) throws Exception {
		java.net.ServerSocket held = new java.net.ServerSocket(0, 1, java.net.InetAddress.getByName("127.0.0.1"));
		System.out.println(held.getLocalPort());
		for (;;) held.accept(); } }`)
	cmd := exec.Command(script(t, filepath.Join(dir, "tool"), "java Stay.java"))
	cmd.Dir = dir
	out, err := cmd.StdoutPipe()
	check(t, err)
	stop, err := build.Start(cmd)
	check(t, err)
	port, err := bufio.NewReader(out).ReadString('\n')
	stop(t.Context())
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:"+strings.TrimSpace(port))
	if err != nil {
		t.Fatalf("the JVM still holds its port: %v", err)
	}
	check(t, listener.Close())
	check(t, os.RemoveAll(dir))
}

func TestLongClassPath(t *testing.T) {
	dir := folder(t, "Hello.java", `public class Hello { public static void main(String[] all) { System.out.print("hello"); } }`)
	javac := exec.Command("javac", "Hello.java")
	javac.Dir = dir
	check(t, javac.Run())
	var entries []string
	for i := range 2000 { // too long for Linux as well
		entries = append(entries, filepath.Join(dir, fmt.Sprintf("a-library-that-is-not-there-%d.jar", i)))
	}
	cmd, err := build.Java(filepath.Dir(filepath.Dir(javac.Path)), t.TempDir(),
		[]string{"-cp", strings.Join(append(entries, dir), string(os.PathListSeparator)), "Hello"})
	check(t, err)
	if out, err := cmd.CombinedOutput(); string(out) != "hello" {
		t.Errorf("%v: %s", err, out)
	}
}

// copyOf brings the project's copy up to date, and returns its folder.
func copyOf(t *testing.T, dir string) string {
	t.Helper()
	project, err := build.Detect(dir)
	check(t, err)
	held, err := project.OpenCopy(t.Context(), &testrun.Run{Tool: testrun.Maven, Module: dir})
	check(t, err)
	held.Close()
	found, _ := filepath.Glob(filepath.Join(os.Getenv("AGENTFL_CACHE_DIR"), "builds-v1", "*", "copy", filepath.Base(dir)))
	if len(found) != 1 {
		t.Fatalf("copies: %q", found)
	}
	return found[0]
}

func TestCopyFollowsAChangeOfCase(t *testing.T) {
	dir := folder(t, "pom.xml", "<project/>", "src/cart.java", "", "src/Shop/Item.java", "")
	copyOf(t, dir)
	for from, to := range map[string]string{"src/cart.java": "src/Cart.java", "src/Shop": "src/shop"} {
		check(t, os.Rename(filepath.Join(dir, from), filepath.Join(dir, "between")))
		check(t, os.Rename(filepath.Join(dir, "between"), filepath.Join(dir, to)))
	}
	src := filepath.Join(copyOf(t, dir), "src")
	entries, _ := os.ReadDir(src)
	if _, err := os.Stat(filepath.Join(src, "shop", "Item.java")); err != nil || fmt.Sprint(entries) != "[- Cart.java d shop/]" {
		t.Errorf("the copy has %v: %v", entries, err)
	}
}

func TestCopyKeepsALinkToAFolder(t *testing.T) {
	dir := folder(t, "pom.xml", "<project/>", "data/rates.csv", "1", "src/a", "")
	link, target := filepath.Join(dir, "src", "data"), filepath.Join(dir, "data")
	if runtime.GOOS == "windows" {
		// A junction is the link that any user can make.
		_ = exec.Command("cmd", "/c", "mklink", "/J", link, target).Run()
	} else {
		check(t, os.Symlink(target, link))
	}
	if _, err := os.Stat(link); err != nil && os.Getenv("WINELOADER") != "" {
		t.Skip("this Wine has no junctions")
	}
	copied := copyOf(t, dir)
	check(t, os.WriteFile(filepath.Join(copied, "src", "data", "rates.csv"), []byte("2"), 0o644))
	for root, want := range map[string]string{dir: "1", copied: "2"} {
		if got, _ := os.ReadFile(filepath.Join(root, "data", "rates.csv")); string(got) != want {
			t.Errorf("%s has %q, want %q", root, got, want)
		}
	}
}
