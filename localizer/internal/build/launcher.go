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
type launcher struct{ program, wrapper, windowsWrapper, properties, jar string }

var launchers = map[testrun.Tool]launcher{
	testrun.Maven:  {"mvn", "mvnw", "mvnw.cmd", ".mvn/wrapper/maven-wrapper.properties", ".mvn/wrapper/maven-wrapper.jar"},
	testrun.Gradle: {"gradle", "gradlew", "gradlew.bat", "gradle/wrapper/gradle-wrapper.properties", "gradle/wrapper/gradle-wrapper.jar"},
}

// program returns the path of the installed tool.
func (u unit) program() (string, error) {
	l := launchers[u.tool]
	path, err := exec.LookPath(l.program)
	if err != nil && u.installed {
		return "", fmt.Errorf("%s is not on PATH: install %s, or use the project's wrapper (--build-tool, the setting buildTool)", l.program, u.tool)
	} else if err != nil {
		return "", fmt.Errorf("%s is not on PATH and the project has no %s: install %s", l.program, l.wrapper, u.tool)
	}
	return path, nil
}

// run runs the build's tool in the copy, and explains a failure from its output.
func (m *mirror) run(ctx context.Context, args, env []string, log *output) error {
	if _, err := findJava(); err != nil {
		return err
	}
	var cmd *exec.Cmd
	wrapper := m.wrapper()
	wrapped := wrapper != "" && within(m.reach, wrapper)
	if !wrapped {
		program, err := m.program()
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
	errors.As(err, &exit)
	switch {
	case err != nil && ctx.Err() == nil && wrapped && !log.started && !log.ranTests && len(log.problems) == 0:
		cause := err.Error()
		if problem := m.checkWrapper(wrapper); problem != nil && exit == nil {
			cause = problem.Error()
		} else if exit != nil {
			cause = fmt.Sprintf("%s (%v)", log.lastLines(), exit)
		}
		return fmt.Errorf("%s did not start %s: %s: %s (its output is in %s)", filepath.Base(wrapper), m.tool, oneLine(cause), m.wrapperAdvice(), logPath)
	case err != nil && exit == nil:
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
		if err := p.units[0].checkWrapper(wrapper); err != nil {
			return "", fmt.Errorf("%s cannot start %s as it is: %w: %s", filepath.Base(wrapper), p.Tool, err, p.units[0].wrapperAdvice())
		}
		if match := wrapperVersion.FindStringSubmatch(readText(filepath.Dir(wrapper), launchers[p.Tool].properties)); match != nil {
			return match[1] + " (wrapper)", nil
		}
		return "(wrapper)", nil
	}
	program, err := p.units[0].program()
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
