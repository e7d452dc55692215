package patch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func folder(t *testing.T, content string) string {
	t.Helper()
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "A.java"), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return root
}

func read(t *testing.T, root string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root, "A.java"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAFileKeepsItsSpelling(t *testing.T) {
	change := Between("A.java", "é\na < b é\nend", "é\na <= b é\nend")
	for name, spelled := range map[string]string{
		"UTF-8": "é\na < b é\nend", "CRLF": "é\r\na < b é\r\nend", "marked": "\ufeffé\na < b é\nend", "Latin-1": "\xe9\r\na < b \xe9\r\nend",
	} {
		want := strings.Replace(spelled, "<", "<=", 1)
		written, applied := folder(t, spelled), folder(t, spelled)
		diff, err := Exact(applied, change)
		if err != nil || Write(written, change) != nil || read(t, written) != want {
			t.Errorf("%s: wrote %q, %v", name, read(t, written), err)
		}
		parsed, err := Parse(applied, diff)
		if files, _ := Files(applied, parsed); err != nil || string(files["A.java"]) != want {
			t.Errorf("%s: its own diff gives %q, %v", name, files["A.java"], err)
		}
		git := exec.Command("git", "apply")
		git.Dir, git.Stdin = applied, strings.NewReader(diff)
		if out, err := git.CombinedOutput(); err != nil || read(t, applied) != want {
			t.Errorf("%s: git apply gave %q: %v %s", name, read(t, applied), err, out)
		}
	}
}

func TestAChangedFileIsLeftAlone(t *testing.T) {
	root := folder(t, "other\n")
	if err := Write(root, Between("A.java", "a\n", "b\n")); err == nil || !strings.Contains(err.Error(), "A.java: line 1") || read(t, root) != "other\n" {
		t.Errorf("got %q, %v", read(t, root), err)
	}
}

func TestParse(t *testing.T) {
	const head = "--- a/A.java\n+++ b/A.java\n"
	for diff, want := range map[string]string{
		head + "@@ -40,2 +40,2 @@\n a\n-b\n+B\n":                     "A.java: a B c ",
		head + "@@ -1,0 +2 @@\n+x\n":                                 "A.java: a x b c ",
		"--- A.java\n+++ A.java\n@@ -3 +3 @@\n-c\n+C\n":              "A.java: a b C ",
		"--- /dev/null\n+++ b/p/B.java\n@@ -0,0 +1 @@\n+new\n":       "p/B.java: new ",
		"--- a/A.java\n+++ /dev/null\n@@ -1,3 +0,0 @@\n-a\n-b\n-c\n": "A.java: ",
		head + "@@ -1 +1 @@\n-z\n+Z\n":                               "A.java does not hold the lines of the hunk at line 1",
		"--- /dev/null\n+++ b/../B.java\n@@ -0,0 +1 @@\n+new\n":      "../B.java lies outside the project",
		"some words\n": "it holds no unified diff",
	} {
		root := folder(t, "a\nb\nc\n")
		change, err := Parse(root, diff)
		var got string
		if err != nil {
			got = err.Error()
		} else if files, err := Files(root, change); err == nil {
			got = change[0].Path + ": " + strings.ReplaceAll(string(files[change[0].Path]), "\n", " ")
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", diff, got, want)
		}
	}
}

func TestHunksLeadFromOneTextToTheOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([abc]\n){0,8}[a]?`)
		from, to := text.Draw(t, "from"), text.Draw(t, "to")
		if got := Between("f", from, to).Apply("f", from); got != to {
			t.Fatalf("got %q", got)
		}
	})
}
