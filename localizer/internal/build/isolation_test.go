//go:build linux

package build

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gitcmd"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// sized creates files that start with a line, and are otherwise holes.
func sized(t *testing.T, dir string, bytes int64, names ...string) {
	for _, name := range names {
		write(t, dir, name, "user's\n")
		check(t, os.Truncate(filepath.Join(dir, name), bytes))
	}
}

// digests tells the bytes of each file, but for the largest, of which it tells what snapshot does.
func digests(root string) map[string]string {
	files := snapshot(root)
	for name := range files {
		if info := must(os.Lstat(root + name)); info.Mode().IsRegular() && info.Size() <= largeFile {
			files[name] += fmt.Sprintf(" %x", sha256.Sum256(must(os.ReadFile(root+name))))
		}
	}
	return files
}

func noLinkLeaves(t *testing.T, m *mirror) {
	t.Helper()
	check(t, filepath.WalkDir(m.slot, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink && !within(m.slot, must(os.Readlink(path))) {
			t.Errorf("%s leads out of the copy", path)
		}
		return err
	}))
}

func TestRerunCannotWriteToTheUsersFiles(t *testing.T) {
	l := newLedger(t, "maven", "scribble")
	core, repository := l.path("core"), filepath.Dir(l.Root)
	base, outside := filepath.Dir(repository), t.TempDir()
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	must(gitcmd.Run(t.Context(), repository, "", "init"))
	write(t, repository, ".gitignore", "ignored/\n")
	sized(t, core, largeFile, "large.bin", "src/test/large.bin", "ignored/wanted.bin")
	sized(t, core, 3<<30, "ignored/bulk.bin")
	sized(t, outside, largeFile, "large", "hard")
	sized(t, outside, 7, "small", "folder/file.txt", "folder/doomed.txt")
	sized(t, base, 7, "above/file.txt", "unrelated/file.txt")
	sized(t, repository, 7, "beside.txt", "beside/file.txt", "beside/doomed.txt", "ledger/app/pom.txt")
	check(t, os.Link(outside+"/hard", core+"/hard.bin"))
	for link, target := range map[string]string{
		"to-large": outside + "/large", "to-small": outside + "/small", "to-folder": outside + "/folder", "to-project": l.path("app"),
	} {
		check(t, os.Symlink(target, filepath.Join(core, link)))
	}

	// The copy starts as an older version left it, with links to the user's files.
	m := mirrorOf(t, l.Root)
	for _, path := range []string{core + "/large.bin", core + "/to-large", core + "/to-folder", repository + "/beside", repository + "/beside.txt"} {
		check(t, os.RemoveAll(m.at(path)))
		check(t, os.Symlink(resolved(path), m.at(path)))
	}
	write(t, m.slot, stampFile, "of a copy with links")

	before := []map[string]string{digests(base), digests(outside)}
	var reports string
	class := Class{Name: "ledger.core.FilesTest", Run: &testrun.Run{Module: core, Report: core + "/target/surefire-reports/TEST-x.xml"}}
	outcome, err := l.RerunReports(t.Context(), "", []Class{class}, 0, func(paths []string) { reports = readText(paths[0]) })
	check(t, err)
	if !strings.Contains(reports, `tests="12" errors="0" skipped="0" failures="0"`) {
		t.Errorf("the tests could not read and write their files:\n%s", l.lastLog())
	}
	same(t, "the project and its surroundings", []map[string]string{digests(base), digests(outside)}, before)
	noLinkLeaves(t, m)
	same(t, "bulk and what nothing names are copied", holds(m.at(base), "unrelated") || holds(m.at(core), "ignored/bulk.bin"), false)
	if len(outcome.Notes) != 1 || !strings.Contains(outcome.Notes[0], "lacks all or part of core/ignored.") {
		t.Errorf("notes: %q", outcome.Notes)
	}

	same(t, "what the tests wrote", readText(m.at(repository), "beside.txt"), "test's\n")
	mirrorOf(t, l.Root)
	same(t, "the data for the next run", readText(m.at(repository), "beside.txt")+readText(m.at(repository), "beside/doomed.txt")+readText(m.at(core), "large.bin")[:7],
		strings.Repeat("user's\n", 3))
}

func TestBulkIsLeftOut(t *testing.T) {
	dir := tree(t, ".gitignore", "dumps/\ngen/\n*.log\ntarget/\n", "p/gen/A.java", "", "p/run.log", "", "p/node_modules/x", "x",
		"p/pom.xml", "<project><properties><model>${basedir}/dumps/models</model></properties></project>",
		"p/src/A.java", `json.get("videos");`+"\n"+`Path.of("dumps", "one.bin");`,
		"p/dumps/models/m", "", "p/dumps/one.bin", "", "p/dumps/by-argument", "", "p/dumps/small", "", "p/target/classes/A.class", "", "config/rules", "")
	root := dir + "/p"
	sized(t, root, 1<<30, "dumps/all.bin", "target/image.tar")
	sized(t, root, 100<<20, "old.log", "../other/big")
	for i := range 20 {
		sized(t, root, 20<<20, fmt.Sprint("videos/", i))
	}
	must(gitcmd.Run(t.Context(), dir, "", "init"))
	p := must(Detect(root))
	p.Args = []string{"-Dinput=dumps/by-argument"}
	same(t, "the description", must(p.DescribeCopy(t.Context())), "1 KB in 10 files, for re-runs\nleft out, but for files that the project names: "+
		"target/image.tar (1.0 GB), dumps (1.0 GB), videos (400 MB), old.log (100 MB), ../other (100 MB), node_modules (1 KB)")
	same(t, "describing it copies", holds(os.Getenv("AGENTFL_CACHE_DIR"), slotsDir), false)
	m := must(openMirror(t.Context(), p.units[0], p.Args...))
	defer m.close(true)
	same(t, "the copy", listing(m), ".gitignore config/rules p/dumps/by-argument p/dumps/models/m p/dumps/one.bin p/gen/A.java p/pom.xml p/run.log p/src/A.java p/target/classes/A.class")
}

func TestHomeAsRepositoryIsNotCopied(t *testing.T) {
	home := tree(t, ".git/HEAD", "", "letters/a", "", "notes", "", "data/a", "", "data/b", "", "p/pom.xml", "", "p/src/A.java", `"../data/a" "notes.txt" "letters/"`)
	t.Setenv("HOME", home)
	same(t, "the copy", listing(mirrorOf(t, home+"/p")), "data/a p/pom.xml p/src/A.java")
}
