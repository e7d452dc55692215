package build

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// skipSwitches turn off the plugins that check, format, measure or publish. A formatter would
// change only the copy, but its lines would no longer be the user's.
var skipSwitches = []string{
	"jacoco.skip", "checkstyle.skip", "pmd.skip", "cpd.skip", "spotbugs.skip", "enforcer.skip", "rat.skip",
	"animal.sniffer.skip", "forbiddenapis.skip", "modernizer.skip", "japicmp.skip", "revapi.skip",
	"spotless.skip", "spotless.check.skip", "spotless.apply.skip", "formatter.skip", "fmt.skip", "impsort.skip",
	"spring-javaformat.skip", "prettier.skip", "sort.skip", "license.skip", "rewrite.skip", "maven.javadoc.skip",
	"maven.source.skip", "cyclonedx.skip", "spdx.skip", "gpg.skip", "dependency-check.skip",
	"skip.installnodenpm", "skip.installyarn", "skip.npm", "skip.yarn", "skip.pnpm",
}

func (m *mirror) testWithMaven(ctx context.Context, r request) (*output, error) {
	// Under --fail-never a failed test does not keep later modules from running, whatever the pom
	// says. The output tells whether anything else failed.
	args := []string{
		"--batch-mode", "--fail-never", "-Dmaven.test.failure.ignore=true", "-DtrimStackTrace=false",
		"-Dmaven.build.cache.enabled=false", "-Ddevelocity.cache.local.enabled=false",
		"-Ddevelocity.cache.remote.enabled=false", "-Dscan=false",
	}
	for _, name := range skipSwitches {
		args = append(args, "-D"+name+"=true")
	}
	var env []string
	inProcess := m.reactor.mayNotFork(r.args)
	switch {
	case inProcess && r.option != "":
		env = append(env, toolOptions(r.option))
	case r.option != "":
		args = append(args, forkOptions(r.option)...)
	}
	if !inProcess {
		// Maven itself ends before the optimizing compiler pays off. The user's own flags come later and win.
		env = append(env, "MAVEN_OPTS="+strings.TrimSpace("-XX:TieredStopAtLevel=1 "+os.Getenv("MAVEN_OPTS")))
	}
	args = append(args, r.args...)

	log := &output{}
	if r.classes == nil {
		return log, m.run(ctx, append(args, "test"), env, log)
	}
	for _, classes := range batches(r.classes) {
		selection, err := m.selectWithMaven(classes, r.args)
		if err == nil {
			err = m.run(ctx, slices.Concat(args, selection), env, log)
		}
		if err != nil {
			return log, err
		}
	}
	return log, nil
}

// forkOptions puts the option in the JVMs that Surefire and Failsafe fork. Unlike argLine, their
// debug setting adds to what the pom says.
func forkOptions(option string) []string {
	return []string{"-Dmaven.surefire.debug=" + quoted(option), "-Dmaven.failsafe.debug=" + quoted(option)}
}

// toolOptions returns the variable that puts the option in every JVM.
func toolOptions(option string) string {
	return "JAVA_TOOL_OPTIONS=" + strings.TrimSpace(os.Getenv("JAVA_TOOL_OPTIONS")+" "+quoted(option))
}

// quoted keeps the option in one piece for the JVM and Surefire, which know quotes but no escapes.
// Single quotes come first, since the launcher of Maven 4.0.0-rc-5 drops double ones.
func quoted(option string) string {
	switch {
	case strings.Contains(option, "'"):
		return `"` + option + `"`
	case strings.ContainsAny(option, " \t\""):
		return "'" + option + "'"
	}
	return option
}

// selectWithMaven returns the arguments that run just these classes.
func (m *mirror) selectWithMaven(classes []Class, userArgs []string) ([]string, error) {
	var unit, integration []Class
	var modules []string
	allKnown := true
	for _, class := range classes {
		if class.Integration() {
			integration = append(integration, class)
		} else {
			unit = append(unit, class)
		}
		module := m.moduleOf(class.Run)
		allKnown = allKnown && module != "" && !strings.Contains(module, ",")
		if !slices.Contains(modules, module) {
			modules = append(modules, module)
		}
	}
	chosen, err := []string{"-Dtest=agentfl/NoUnitTest"}, error(nil)
	if unit != nil {
		if chosen, err = m.choose(surefire, unit, userArgs); err != nil {
			return nil, err
		}
	}
	args := append(chosen, "-DskipTests=false", "-Dmaven.test.skip=false", "-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false")
	if allKnown && len(m.reactor.modules) > 1 && len(withoutModules(userArgs)) == len(userArgs) {
		args = append(args, "--projects", strings.Join(modules, ","), "--also-make")
	}
	if slices.ContainsFunc(classes, func(c Class) bool { return c.Run != nil && c.Run.Report != "" && !m.copies(c.Run.Report) }) {
		// The pom may name a folder outside the project, which the copy would write to as well.
		args = append(args, "-DdisableXmlReport=true", "-Dsurefire.useFile=false", "-Dfailsafe.useFile=false")
	}
	if integration == nil {
		return append(args, "test"), nil
	}
	chosen, err = m.choose(failsafe, integration, userArgs)
	return append(append(args, chosen...), "-DskipITs=false",
		"-Dit.failIfNoSpecifiedTests=false", "-Dfailsafe.failIfNoSpecifiedTests=false", "post-integration-test"), err
}

// mavenPattern selects a class and those nested in it, which Surefire does not always do by itself.
func mavenPattern(class Class) string {
	path := strings.ReplaceAll(class.Name, ".", "/")
	if methods := class.narrowing(); methods != nil {
		// The star takes in the rows of JUnit 4.
		chosen := "#" + strings.Join(methods, "*+") + "*"
		return path + chosen + "," + path + "$*" + chosen
	}
	return path + "," + path + "$*"
}

// moduleOf returns the relative path of the module that made the run, or "".
func (m *mirror) moduleOf(run *testrun.Run) string {
	for dir := range upwards(home(run)) {
		if m.reactor.has(dir) {
			if dir == m.dir && len(m.reactor.modules) > 1 {
				return "" // a parent's folder may gather the reports of its modules
			}
			return filepath.ToSlash(relativePath(m.dir, dir))
		}
	}
	return ""
}

// withoutModules returns Maven's arguments less those that choose a pom or its modules.
func withoutModules(args []string) []string {
	var rest []string
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		if !slices.Contains([]string{"-pl", "--projects", "-f", "--file", "-rf", "--resume-from"}, name) {
			rest = append(rest, args[i])
		} else if !hasValue {
			i++
		}
	}
	return rest
}

// batches splits the classes, less repeats, so that each list fits in a command line.
func batches(classes []Class) [][]Class {
	limit := 100_000
	if runtime.GOOS == "windows" {
		limit = 4_000 // of the 8,191 characters that mvn.cmd can pass to java
	}
	type place struct {
		name string
		task task
	}
	var all [][]Class
	seen, size := map[place]bool{}, limit
	for _, class := range classes {
		key := place{class.Name, taskOf(class.Run)}
		if seen[key] {
			continue
		}
		seen[key] = true
		length := len(mavenPattern(class)) + 1
		if size += length; size > limit {
			all, size = append(all, nil), length
		}
		all[len(all)-1] = append(all[len(all)-1], class)
	}
	return all
}
