// Package build runs the user's own Maven or Gradle with an extra option in the test JVMs.
//
// What it starts by itself runs in a copy of the project in the cache, so that no plugin and no
// test can touch the user's files. Only [Command.Run] works in the project itself.
package build

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// ErrNoBuild means that a folder holds no Maven or Gradle project.
var ErrNoBuild = errors.New("no pom.xml, build.gradle or settings.gradle")

// Project is a workspace that Maven or Gradle builds. Its methods may be called concurrently, and
// from several processes; runs of one build wait for each other.
type Project struct {
	Root string
	// Tool is that of the build in Root, or else of the first one below it.
	Tool testrun.Tool
	// Args are the user's extra arguments.
	Args []string
	// Altered files take the place of the project's own in [Project.RerunReports].
	Altered Files

	units []unit
}

// unit is what one invocation of a tool builds. A workspace may hold several, unrelated.
type unit struct {
	dir  string
	tool testrun.Tool
	// installed is set if the tool on PATH is to run, and no wrapper.
	installed bool
}

// Class is a test class to run.
type Class struct {
	// Name is the binary name. A nested class stands for its top-level class.
	Name string
	// Run is where the class ran before, which tells its module and task. If it is nil or lies
	// elsewhere, every module is searched.
	Run *testrun.Run
	// Methods, if any, are the only ones that need to run.
	Methods []string
}

// Integration reports whether Failsafe runs the class.
func (c Class) Integration() bool { return c.Run.Integration() }

// home is the folder nearest to the run's module that is known, or "".
func home(run *testrun.Run) string {
	switch {
	case run == nil:
		return ""
	case run.Module != "":
		return run.Module
	}
	return filepath.Dir(run.Report)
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
	if tool := toolIn(dir); tool != testrun.UnknownTool {
		return []unit{{dir: dir, tool: tool}}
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

// toolIn returns the tool that builds dir, if any. Of two, it takes the one in use.
func toolIn(dir string) testrun.Tool {
	maven, gradle := holds(dir, "pom.xml"), holds(dir, gradleFiles...)
	switch {
	case gradle && (!maven || holds(dir, ".gradle") && !holds(dir, "target")):
		return testrun.Gradle
	case maven:
		return testrun.Maven
	}
	return testrun.UnknownTool
}

// owner returns the build that made the run.
func (p *Project) owner(run *testrun.Run) unit {
	module := home(run)
	if !within(p.Root, module) {
		return p.units[0]
	}
	tool := cmp.Or(run.Tool, testrun.Maven)
	var dirs []string // with a build file, innermost first
	for dir := range upwards(module) {
		if within(p.Root, dir) && (tool == testrun.Maven && holds(dir, "pom.xml") || tool == testrun.Gradle && holds(dir, gradleFiles...)) {
			dirs = append(dirs, dir)
		}
	}
	for i, dir := range slices.Backward(dirs) {
		if tool == testrun.Maven && readReactor(dir).has(dirs[0]) ||
			tool == testrun.Gradle && !slices.ContainsFunc(dirs[:i], func(d string) bool { return holds(d, gradleSettings...) }) {
			return unit{dir, tool, p.units[0].installed}
		}
	}
	if i := slices.IndexFunc(p.units, func(u unit) bool { return within(u.dir, module) }); i >= 0 {
		return p.units[i]
	}
	return p.units[0]
}
