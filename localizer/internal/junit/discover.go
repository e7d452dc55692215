package junit

import (
	"path/filepath"
	"slices"
	"strings"
)

// Layout is where reports are, and where they may appear.
type Layout struct {
	// Files may be reports. They are absolute and sorted.
	Files []string
	// Folders are those whose entries change when a report comes or goes, also in a new module.
	Folders []string
}

// Discover returns the files under root that may be reports, absolute and sorted.
func Discover(root string) []string {
	return Survey(root, nil).Files
}

// Survey joins what [Discover] and [Expand] find, and adds the folders to watch.
func Survey(root string, patterns []string) Layout {
	root = absolute("", root)
	w := &walker{}
	w.watchNearest(root)
	w.walk(root, func(dir folder) { w.project(dir, 0) })
	for _, pattern := range patterns {
		// Expand reports what is wrong with a pattern.
		_ = w.expand(root, pattern)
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
func (w *walker) project(dir folder, distance int) bool {
	name := filepath.Base(dir.path)
	isModule := dir.depth == 0 || slices.ContainsFunc(dir.files, func(f string) bool { return slices.Contains(buildFiles, f) })
	switch {
	case isOutputName(name) && !hasBuildFile(dir.path):
		w.output(dir)
		return true
	case slices.Contains(reportFolders, name) && !hasBuildFile(dir.path):
		w.everything(dir)
		return true
	case isModule:
		distance = 0
	case slices.Contains(sourceFolders, name):
		return w.modulesIn(dir)
	case slices.ContainsFunc(dir.files, isCode) && !slices.ContainsFunc(dir.folders, isOutputName):
		return false
	}
	next := distance
	if len(dir.files) > 0 {
		next++
	}
	holdsModule := isModule || slices.Contains(dir.folders, "src")
	for _, child := range dir.folders {
		// A link may lead anywhere, so only those to a module or its output are followed.
		if !dir.links[child] || isOutputName(child) || slices.Contains(reportFolders, child) || hasBuildFile(filepath.Join(dir.path, child)) {
			w.enter(dir, child, func(sub folder) { holdsModule = w.project(sub, next) || holdsModule })
		}
	}
	if holdsModule || distance <= 1 {
		w.Folders = append(w.Folders, dir.path)
	}
	return holdsModule
}

func isCode(name string) bool {
	return slices.Contains([]string{".java", ".class", ".kt", ".scala"}, filepath.Ext(name))
}

// modulesIn searches the modules right under a source folder, as some projects keep theirs in src.
func (w *walker) modulesIn(dir folder) (found bool) {
	for _, child := range dir.folders {
		if filepath.Base(dir.path) == "src" && child != "main" && child != "test" && hasBuildFile(filepath.Join(dir.path, child)) {
			found = true
			w.enter(dir, child, func(sub folder) { w.project(sub, 0) })
		}
	}
	if found {
		w.Folders = append(w.Folders, dir.path)
	}
	return found
}

// output searches target or build. It stays out of the projects that a build unpacks there.
func (w *walker) output(dir folder) {
	w.Folders = append(w.Folders, dir.path)
	w.take(dir, func(name string) bool { return isXML(name) && soundsLikeReport(name) })
	for _, child := range dir.folders {
		if soundsLikeReport(child) {
			w.enter(dir, child, w.results)
			continue
		}
		// Android writes to build/outputs, and some Gradle builds to build/<module>.
		for _, name := range []string{"test-results", "androidTest-results"} {
			path := filepath.Join(dir.path, child, name)
			if !slices.Contains(bulkFolders, child) && !slices.Contains(sourceFolders, child) && exists(path) {
				w.Folders = append(w.Folders, filepath.Dir(path))
				w.enter(dir, child, func(sub folder) { w.enter(sub, name, w.results) })
			}
		}
	}
}

// results takes the XML files under a folder of build output, but not from HTML reports or projects.
func (w *walker) results(dir folder) {
	isSite := slices.Contains(dir.files, "index.html") && !slices.ContainsFunc(dir.files, isXML)
	if isSite && !slices.Contains(reportFolders, filepath.Base(dir.path)) || slices.Contains(dir.files, "pom.xml") {
		return
	}
	w.Folders = append(w.Folders, dir.path)
	w.take(dir, isXML)
	for _, child := range dir.folders {
		if !slices.Contains(bulkFolders, child) {
			w.enter(dir, child, w.results)
		}
	}
}

// everything takes the XML files under a folder, and searches the projects in it as projects.
func (w *walker) everything(dir folder) {
	if slices.ContainsFunc(dir.files, func(f string) bool { return slices.Contains(buildFiles, f) }) {
		w.project(dir, 0)
		return
	}
	w.Folders = append(w.Folders, dir.path)
	w.take(dir, isXML)
	for _, child := range dir.folders {
		if !slices.Contains(bulkFolders, child) {
			w.enter(dir, child, w.everything)
		}
	}
}
