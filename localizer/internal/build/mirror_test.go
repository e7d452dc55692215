//go:build linux

package build

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// tree creates files as write does, in a new folder, and gives the test its own cache.
func tree(t *testing.T, pairs ...string) string {
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	dir := t.TempDir()
	write(t, dir, pairs...)
	return dir
}

func mirrorOf(t *testing.T, dir string) *mirror {
	t.Helper()
	m := must(openMirror(t.Context(), must(Detect(dir)).units[0]))
	m.close(true)
	return m
}

// listing names the copy's files; a link ends in @.
func listing(m *mirror) string {
	var names []string
	_ = fs.WalkDir(os.DirFS(m.at(m.top)), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			names = append(names, name+"@")
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return strings.Join(names, " ")
}

func TestWhatIsCopied(t *testing.T) {
	const child = "<project><parent><relativePath>../parent</relativePath></parent></project>"
	for _, c := range []struct {
		name, root, want string
		files            []string
	}{
		{
			name: "output but no results",
			files: []string{
				"pom.xml", "", "target/classes/A.class", "", "target/surefire-reports/TEST-A.xml", "", "target/jacoco.exec", "",
				"node_modules/a", "", "src/test/resources/reports/TEST-B.xml", "", "src/main/java/build/site/A.java", "",
			},
			want: "pom.xml src/main/java/build/site/A.java src/test/resources/reports/TEST-B.xml target/classes/A.class",
		},
		{
			name: "a parent beside the module", root: "a",
			files: []string{"a/pom.xml", child, "parent/pom.xml", "", "notes", "", "pom.xml", "", "target/all.exec", ""},
			want:  "a/pom.xml notes parent/pom.xml pom.xml",
		},
		{
			name: "a module beside the aggregator, in a profile", root: "a",
			files: []string{
				"a/pom.xml", "\ufeff<?xml version='1.0' encoding='ISO-8859-1'?><project><name>&oslash;</name><profiles><profile><modules><module> ../b </module></modules></profile></profiles></project>",
				"b/pom.xml", "", "c/pom.xml", "",
			},
			want: "a/pom.xml b/pom.xml c/pom.xml",
		},
		{
			name: "Gradle's settings above, and an included build", root: "a/sub",
			files: []string{"a/settings.gradle.kts", `includeBuild("../b")`, "a/sub/build.gradle", "", "a/.gradle/x", "", "b/settings.gradle", "", "c/x", ""},
			want:  "a/settings.gradle.kts a/sub/build.gradle b/settings.gradle c/x",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := filepath.Join(tree(t, c.files...), c.root)
			m := mirrorOf(t, root)
			same(t, "the copy", listing(m), c.want)
			same(t, "Original", Original(m.at(root)+"/x"), root+"/x")
		})
	}
}

func TestLinksDoNotLeadBackToSources(t *testing.T) {
	dir := tree(t, "p/pom.xml", "", "p/a.txt", "a", "data/big", "", "shared/A.java", "", "out/A.class", "", "p/src/B.java", "", "p/large", "")
	root := filepath.Join(dir, "p")
	for link, target := range map[string]string{
		"absolute": root + "/a.txt", "data": "../data", "src/shared": "../../shared", "target": "../out", "src/loop": "../..", "dangling": "nowhere",
	} {
		check(t, os.Symlink(target, filepath.Join(root, link)))
	}
	check(t, os.Truncate(root+"/large", largeFile))
	check(t, syscall.Mkfifo(root+"/pipe", 0o600))
	t.Setenv("AGENTFL_CACHE_DIR", root+"/cache")
	m := mirrorOf(t, root)
	same(t, "the copy", listing(m), "a.txt absolute@ data/big large pom.xml src/B.java src/shared/A.java target/A.class")
	same(t, "the absolute link", resolved(m.at(root+"/absolute")), m.at(root+"/a.txt"))
	same(t, "left out", m.leftOut, []string{root + "/src/loop"})
}

func TestCopyFollowsTheProject(t *testing.T) {
	root := tree(t, "pom.xml", "", "kept", "user", "edited", "one", "gone/file", "", "swapped", "")
	m := mirrorOf(t, root)
	inCopy := m.at(root)
	write(t, inCopy, "made", "", "kept", "plugin")
	write(t, root, "target/surefire-reports/TEST-A.xml", "")
	same(t, "with the project unchanged", listing(mirrorOf(t, root)), "edited gone/file kept made pom.xml swapped")

	write(t, root, "edited", "two")
	check(t, os.Chtimes(root+"/edited", time.Time{}, time.Unix(1e9, 0)))
	check(t, errors.Join(os.RemoveAll(root+"/gone"), os.Remove(root+"/swapped")))
	write(t, root, "swapped/file", "")
	same(t, "after edits", listing(mirrorOf(t, root)), "edited kept pom.xml swapped/file")
	same(t, "contents", readText(inCopy, "edited")+" "+readText(inCopy, "kept"), "two user")

	m = must(openMirror(t.Context(), m.unit))
	write(t, inCopy, "half-made", "")
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := openMirror(ctx, m.unit); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("opening a copy that is in use gives %v", err)
	}
	m.close(false)
	same(t, "after a cancelled run", listing(mirrorOf(t, root)), "edited kept pom.xml swapped/file")

	check(t, os.Chtimes(filepath.Join(m.slot, originFile), time.Time{}, time.Now().Add(-2*keepUnused)))
	other := t.TempDir()
	write(t, other, "pom.xml", "")
	mirrorOf(t, other)
	same(t, "a copy long unused exists", holds(inCopy, ""), false)
}

func TestGitInTheCopy(t *testing.T) {
	dir := tree(t, "main/sub/pom.xml", "")
	git := func(dir string, args ...string) string {
		cmd := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "maintenance.auto=false"}, args...)...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %s", args, out)
		}
		return string(out)
	}
	for _, line := range []string{
		"init", "add .", "commit -m first", "tag v1", "worktree add ../linked",
		"clone --bare . ../bare.git", "-C ../bare.git worktree add ../of-bare v1",
		"clone . ../split", "-C ../split update-index --split-index",
	} {
		git(dir+"/main", strings.Fields(line)...)
	}
	for _, root := range []string{dir + "/main/sub", dir + "/linked/sub", dir + "/of-bare/sub", dir + "/split/sub"} {
		inCopy := mirrorOf(t, root).at(root)
		before := snapshot(dir) // only now, as Git renews the time of a split index that it reads
		same(t, "git describe", git(inCopy, "describe", "--tags", "--dirty"), "v1\n")
		write(t, inCopy, "pom.xml", "formatted")
		git(inCopy, "commit", "-am", "second")
		same(t, "the user's repository", snapshot(dir), before)
	}
}
