package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gitcmd"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// launcher holds the names by which a tool is started.
type launcher struct{ program, wrapper, windowsWrapper, properties string }

var launchers = map[testrun.Tool]launcher{
	testrun.Maven:  {"mvn", "mvnw", "mvnw.cmd", ".mvn/wrapper/maven-wrapper.properties"},
	testrun.Gradle: {"gradle", "gradlew", "gradlew.bat", "gradle/wrapper/gradle-wrapper.properties"},
}

// wrapper returns the path of the build's wrapper script, or "" if it has none that can work.
func (u unit) wrapper() string {
	l := launchers[u.tool]
	name := l.wrapper
	if runtime.GOOS == "windows" {
		name = l.windowsWrapper
	}
	dir := nearest(u.dir, name)
	if dir == "" || !holds(dir, l.properties) || u.tool == testrun.Gradle && !holds(dir, "gradle/wrapper/gradle-wrapper.jar") {
		return ""
	}
	return filepath.Join(dir, name)
}

func installed(t testrun.Tool) (string, error) {
	l := launchers[t]
	path, err := exec.LookPath(l.program)
	if err != nil {
		return "", fmt.Errorf("%s is not on PATH and the project has no %s: install %s", l.program, l.wrapper, t)
	}
	return path, nil
}

// run runs the build's tool in the copy, and explains a failure from its output.
func (m *mirror) run(ctx context.Context, args, env []string, log *output) error {
	if _, err := findJava(); err != nil {
		return err
	}
	var cmd *exec.Cmd
	if wrapper := m.wrapper(); wrapper == "" || !within(m.reach, wrapper) {
		program, err := installed(m.tool)
		if err != nil {
			return err
		}
		cmd = exec.Command(program, args...)
	} else if info, err := os.Stat(wrapper); err == nil && info.Mode()&0o100 == 0 && runtime.GOOS != "windows" {
		// Archives and checkouts on Windows lose the executable bit.
		cmd = exec.Command("sh", append([]string{m.at(wrapper)}, args...)...)
	} else {
		cmd = exec.Command(m.at(wrapper), args...)
	}
	cmd.Dir = m.at(m.dir)
	cmd.Env = append(gitcmd.Unbound(cmd.Environ()), env...)

	logPath := filepath.Join(m.slot, "last-run.log")
	err := runLogged(ctx, cmd, logPath, log)
	var exit *exec.ExitError
	if err != nil && !errors.As(err, &exit) {
		return err
	}
	return m.explain(log, exit, logPath)
}

// findJava returns the java that Maven and Gradle would start on.
func findJava() (string, error) {
	if home := os.Getenv("JAVA_HOME"); home != "" {
		path, err := exec.LookPath(filepath.Join(home, "bin", "java"))
		if err != nil {
			return "", fmt.Errorf("JAVA_HOME is %s, which holds no bin/java: set it to the folder of a JDK", home)
		}
		return path, nil
	}
	path, err := exec.LookPath("java")
	if err != nil {
		return "", errors.New("java is not on PATH and JAVA_HOME is not set: install a JDK")
	}
	return path, nil
}

var (
	wrapperVersion = regexp.MustCompile(`(?m)^distributionUrl.*(?:maven|mvnd|gradle)-(\d[^/]*?)-(?:bin|all)\.`)
	toolVersion    = regexp.MustCompile(`(?:Apache Maven|Gradle) (\d[\w.-]*)`)
	javaVersion    = regexp.MustCompile(`version "([^"]+)"`)
)

// JDKVersion returns the version of the JDK that builds run on, such as "21.0.4".
func JDKVersion(ctx context.Context) (string, error) {
	java, err := findJava()
	if err != nil {
		return "", err
	}
	return version(ctx, java, "-version", javaVersion)
}

// ToolVersion returns the build tool's version, such as "3.9.9", or "" if there is no JDK to start it
// with. It runs no code of the project, so it reads a wrapper's version from its settings.
func (p *Project) ToolVersion(ctx context.Context) (string, error) {
	if wrapper := p.units[0].wrapper(); wrapper != "" {
		if match := wrapperVersion.FindStringSubmatch(readText(filepath.Dir(wrapper), launchers[p.Tool].properties)); match != nil {
			return match[1] + " (wrapper)", nil
		}
		return "(wrapper)", nil
	}
	program, err := installed(p.Tool)
	if _, noJava := findJava(); err != nil || noJava != nil {
		return "", err
	}
	return version(ctx, program, "--version", toolVersion)
}

func version(ctx context.Context, program, flag string, pattern *regexp.Regexp) (string, error) {
	// In the project, Maven would take JVM options from .mvn/jvm.config.
	dir, err := os.MkdirTemp("", "agentfl-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	cmd := exec.Command(program, flag)
	cmd.Dir = dir
	log := &output{}
	err = runLogged(ctx, cmd, filepath.Join(dir, "log"), log)
	if match := pattern.FindStringSubmatch(strings.Join(log.last, "\n")); match != nil {
		return match[1], nil
	} else if ctx.Err() != nil {
		return "", err
	}
	return "", fmt.Errorf("`%s %s` gives no version (%s): reinstall it", program, flag, log.lastLines())
}
