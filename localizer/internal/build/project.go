// Package build runs the user's own Maven or Gradle with an extra option in the test JVMs.
//
// What it starts by itself runs in a copy of the project in the cache, so that no plugin and no
// test can touch the user's files. Only [Command.Run] works in the project itself.
package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoBuild means that a folder holds no Maven or Gradle project.
var ErrNoBuild = errors.New("no pom.xml, build.gradle or settings.gradle")

// Tool is a build tool.
type Tool uint8

// The build tools.
const (
	Maven Tool = iota + 1
	Gradle
)

func (t Tool) String() string {
	if t == Gradle {
		return "Gradle"
	}
	return "Maven"
}

// Project is a workspace that Maven or Gradle builds. Its methods may be called concurrently, and
// from several processes; runs of one build wait for each other.
type Project struct {
	Root string
	// Tool is that of the build in Root, or else of the first one below it.
	Tool Tool
	// Args are the user's extra arguments.
	Args []string

	units []unit
}

// unit is what one invocation of a tool builds. A workspace may hold several, unrelated.
type unit struct {
	dir  string
	tool Tool
}

// Class is a test class to run.
type Class struct {
	// Name is the binary name. A nested class stands for its top-level class.
	Name string
	// Report is the absolute path of the class's report, which tells its module and task. If it is
	// empty or lies elsewhere, every module is searched.
	Report string
}

// Integration reports whether Failsafe runs the class.
func (c Class) Integration() bool {
	return slices.Contains(strings.Split(filepath.ToSlash(c.Report), "/"), "failsafe-reports")
}

var (
	gradleSettings = []string{"settings.gradle", "settings.gradle.kts"}
	gradleFiles    = append([]string{"build.gradle", "build.gradle.kts"}, gradleSettings...)
)

// Detect finds the build in root or, failing that, the builds up to three folders below it. It runs
// nothing.
func Detect(root string) (*Project, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	units := findUnits(root, 3)
	if len(units) == 0 {
		return nil, fmt.Errorf("%w in %s: trace your own test command with `agentfl-lsp run -- COMMAND`", ErrNoBuild, root)
	}
	return &Project{Root: root, Tool: units[0].tool, units: units}, nil
}

func findUnits(dir string, depth int) []unit {
	if tool := toolIn(dir); tool != 0 {
		return []unit{{dir, tool}}
	}
	if depth == 0 {
		return nil
	}
	var units []unit
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && name != "node_modules" && name != "src" {
			units = append(units, findUnits(filepath.Join(dir, name), depth-1)...)
		}
	}
	return units
}

// toolIn returns the tool that builds dir, or 0. Of two, it takes the one in use.
func toolIn(dir string) Tool {
	maven, gradle := holds(dir, "pom.xml"), holds(dir, gradleFiles...)
	switch {
	case gradle && (!maven || holds(dir, ".gradle") && !holds(dir, "target")):
		return Gradle
	case maven:
		return Maven
	}
	return 0
}

// owner returns the build that wrote the report.
func (p *Project) owner(report string) unit {
	if !within(p.Root, report) {
		return p.units[0]
	}
	tool := Maven
	if strings.Contains(filepath.ToSlash(report[len(p.Root):]), "/test-results/") {
		tool = Gradle
	}
	var dirs []string // with a build file, innermost first
	for dir := range upwards(filepath.Dir(report)) {
		if within(p.Root, dir) && (tool == Maven && holds(dir, "pom.xml") || tool == Gradle && holds(dir, gradleFiles...)) {
			dirs = append(dirs, dir)
		}
	}
	for i, dir := range slices.Backward(dirs) {
		if tool == Maven && readReactor(dir).has(dirs[0]) ||
			tool == Gradle && !slices.ContainsFunc(dirs[:i], func(d string) bool { return holds(d, gradleSettings...) }) {
			return unit{dir, tool}
		}
	}
	if i := slices.IndexFunc(p.units, func(u unit) bool { return within(u.dir, report) }); i >= 0 {
		return p.units[i]
	}
	return p.units[0]
}
