package junit

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/dirwalk"
)

// Layout is where reports are, and where they may appear.
type Layout struct {
	// Files may be reports. They are absolute and sorted.
	Files []string
	// Folders are those whose entries change when a report comes or goes, also in a new module.
	Folders []string
}

// Discover returns the files under root that may be reports, absolute and sorted. Like [Survey] and
// [Expand], it returns what it has found so far when ctx ends.
func Discover(ctx context.Context, root string) []string {
	return Survey(ctx, root, nil).Files
}

// Survey joins what [Discover] and [Expand] find, and adds the folders to watch.
func Survey(ctx context.Context, root string, patterns []string) Layout {
	root = absolute("", root)
	w := &walker{}
	w.watchNearest(root)
	dirwalk.Walk(ctx, root, func(dir dirwalk.Folder) { w.project(dir, 0) })
	for _, pattern := range patterns {
		// Expand reports what is wrong with a pattern.
		_ = w.expand(ctx, root, pattern)
	}
	return w.layout()
}

var (
	buildFiles    = []string{"pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "build.xml"}
	reportFolders = []string{"surefire-reports", "failsafe-reports", "test-results", "test-reports", "test-output", "bazel-testlogs"}
	// sourceFolders hold fixtures that look like reports, or copies of them.
	sourceFolders = []string{"src", "resources", "testdata", "fixtures", "bin", "out"}
	// bulkFolders hold many files and no reports.
	bulkFolders = []string{"classes", "test-classes", "binary", "generated-sources", "generated-test-sources"}
)

// MayMatter reports whether a file of this name can be a report, or make its folder a module.
func MayMatter(name string) bool {
	return isXML(name) || slices.Contains(buildFiles, name)
}

func isXML(name string) bool { return strings.EqualFold(filepath.Ext(name), ".xml") }

func isOutputName(name string) bool { return name == "target" || name == "build" }

// soundsLikeReport is asked of the files and folders in a build's output folder.
func soundsLikeReport(name string) bool {
	name = strings.ToLower(name)
	return !slices.Contains(bulkFolders, name) && slices.ContainsFunc([]string{"report", "result", "junit", "test-", "tests-", "surefire", "failsafe"},
		func(word string) bool { return strings.Contains(name, word) })
}

func hasBuildFile(dir string) bool {
	return slices.ContainsFunc(buildFiles, func(name string) bool { return exists(filepath.Join(dir, name)) })
}

// project searches a folder outside build output. It returns whether the folder is or holds a
// module. distance counts the folders with files between it and the module above it.
func (w *walker) project(dir dirwalk.Folder, distance int) bool {
	name := filepath.Base(dir.Path)
	isModule := dir.Depth == 0 || slices.ContainsFunc(dir.Files, func(f string) bool { return slices.Contains(buildFiles, f) })
	switch {
	case isOutputName(name) && !hasBuildFile(dir.Path):
		w.output(dir)
		return true
	case slices.Contains(reportFolders, name) && !hasBuildFile(dir.Path):
		w.everything(dir)
		return true
	case isModule:
		distance = 0
	case slices.Contains(sourceFolders, name):
		return w.modulesIn(dir)
	case slices.ContainsFunc(dir.Files, isCode) && !slices.ContainsFunc(dir.Folders, isOutputName):
		return false
	}
	next := distance
	if len(dir.Files) > 0 {
		next++
	}
	holdsModule := isModule || slices.Contains(dir.Folders, "src")
	for _, child := range dir.Folders {
		// A link may lead anywhere, so only those to a module or its output are followed.
		if !dir.IsLink(child) || isOutputName(child) || slices.Contains(reportFolders, child) || hasBuildFile(filepath.Join(dir.Path, child)) {
			enter(dir, child, func(sub dirwalk.Folder) { holdsModule = w.project(sub, next) || holdsModule })
		}
	}
	if holdsModule || distance <= 1 {
		w.Folders = append(w.Folders, dir.Path)
	}
	return holdsModule
}

func isCode(name string) bool {
	return slices.Contains([]string{".java", ".class", ".kt", ".scala"}, filepath.Ext(name))
}

// modulesIn searches the modules right under a source folder, as some projects keep theirs in src.
func (w *walker) modulesIn(dir dirwalk.Folder) (found bool) {
	for _, child := range dir.Folders {
		if filepath.Base(dir.Path) == "src" && child != "main" && child != "test" && hasBuildFile(filepath.Join(dir.Path, child)) {
			found = true
			enter(dir, child, func(sub dirwalk.Folder) { w.project(sub, 0) })
		}
	}
	if found {
		w.Folders = append(w.Folders, dir.Path)
	}
	return found
}

// output searches target or build. It stays out of the projects that a build unpacks there.
func (w *walker) output(dir dirwalk.Folder) {
	w.Folders = append(w.Folders, dir.Path)
	w.take(dir, func(name string) bool { return isXML(name) && soundsLikeReport(name) })
	for _, child := range dir.Folders {
		if soundsLikeReport(child) {
			enter(dir, child, w.results)
			continue
		}
		// Android writes to build/outputs, and some Gradle builds to build/<module>.
		for _, name := range []string{"test-results", "androidTest-results"} {
			path := filepath.Join(dir.Path, child, name)
			if !slices.Contains(bulkFolders, child) && !slices.Contains(sourceFolders, child) && exists(path) {
				w.Folders = append(w.Folders, filepath.Dir(path))
				enter(dir, child, func(sub dirwalk.Folder) { enter(sub, name, w.results) })
			}
		}
	}
}

// results takes the XML files under a folder of build output, but not from HTML reports or projects.
func (w *walker) results(dir dirwalk.Folder) {
	isSite := slices.Contains(dir.Files, "index.html") && !slices.ContainsFunc(dir.Files, isXML)
	if isSite && !slices.Contains(reportFolders, filepath.Base(dir.Path)) || slices.Contains(dir.Files, "pom.xml") {
		return
	}
	w.Folders = append(w.Folders, dir.Path)
	w.take(dir, isXML)
	for _, child := range dir.Folders {
		if !slices.Contains(bulkFolders, child) {
			enter(dir, child, w.results)
		}
	}
}

// everything takes the XML files under a folder, and searches the projects in it as projects.
func (w *walker) everything(dir dirwalk.Folder) {
	if slices.ContainsFunc(dir.Files, func(f string) bool { return slices.Contains(buildFiles, f) }) {
		w.project(dir, 0)
		return
	}
	w.Folders = append(w.Folders, dir.Path)
	w.take(dir, isXML)
	for _, child := range dir.Folders {
		if !slices.Contains(bulkFolders, child) {
			enter(dir, child, w.everything)
		}
	}
}
