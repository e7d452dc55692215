package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// timedJava stands in for java, so that the times are the test JVM's, without Maven's start.
const timedJava = `#!/usr/bin/env bash
LC_NUMERIC=C TIMEFORMAT=%R
{ time java "$@" 2>&3; } 3>&2 2>"$(dirname "$0")/time"
`

// jvmFlags are what the libraries' own builds give their tests.
const jvmFlags = "-Xmx1g --add-opens java.base/java.lang.reflect=ALL-UNNAMED --add-opens java.base/java.lang=ALL-UNNAMED " +
	"--add-opens java.base/java.util=ALL-UNNAMED --add-opens java.base/java.time=ALL-UNNAMED --add-opens java.base/java.time.chrono=ALL-UNNAMED"

// suite is a library with its tests, unpacked as a Maven project.
type suite struct {
	name, dir, binary string
	classes           []string
}

type result struct {
	// wall is the test JVM's time, and whole the command's.
	wall, whole float64
	tests       []testrun.Test
	traces      *trace.Set
	reading     time.Duration
}

func prepare(pom, dir, name string) (*suite, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &suite{name: name, dir: dir}
	text, err := os.ReadFile(pom)
	if err != nil {
		return nil, err
	}
	err = errors.Join(os.RemoveAll(dir), os.MkdirAll(s.path("bin"), 0o755),
		os.WriteFile(s.path("pom.xml"), text, 0o644), os.WriteFile(s.path("bin", "java"), []byte(timedJava), 0o755))
	if err != nil {
		return nil, err
	}
	phase := "initialize"
	if own := filepath.Join(filepath.Dir(pom), name); name == "hot" {
		if phase, err = "test-compile", os.CopyFS(dir, os.DirFS(own)); err != nil {
			return nil, err
		}
	}
	if _, err := s.maven(nil, phase, "-Dasm.version="+trace.ASMVersion); err != nil {
		return nil, err
	}
	jar, err := trace.Build(context.Background(), func(context.Context, string, string, string) (string, error) {
		return s.path("tools", "asm.jar"), nil
	})
	if err != nil {
		return nil, err
	}
	for _, folder := range []string{"classes", "test-classes"} {
		err := fs.WalkDir(os.DirFS(s.path("target", folder)), ".", func(path string, _ fs.DirEntry, err error) error {
			if class, ok := strings.CutSuffix(path, ".class"); ok && !strings.Contains(class, "$") {
				s.classes = append(s.classes, strings.ReplaceAll(class, "/", "."))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return s, os.WriteFile(s.path("tools", "tracer.jar"), jar, 0o644)
}

func (s *suite) path(elem ...string) string {
	return filepath.Join(s.dir, filepath.Join(elem...))
}

// maven runs Maven, under another command if there is one.
func (s *suite) maven(under []string, args ...string) ([]byte, error) {
	args = slices.Concat(under, []string{"mvn", "--batch-mode", "--quiet", "--activate-profiles", s.name}, args)
	command := exec.Command(args[0], args[1:]...)
	command.Dir = s.dir
	command.Env = append(os.Environ(), "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
	out, err := command.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", command, err, out[max(0, len(out)-4000):])
	}
	return out, nil
}

// run runs the tests in one of the modes, or under "both" agents.
func (s *suite) run(mode string) (*result, error) {
	reports, traces := s.path("target", "surefire-reports"), s.path("traces")
	if err := errors.Join(os.RemoveAll(reports), os.RemoveAll(traces)); err != nil {
		return nil, err
	}
	flags := jvmFlags
	if mode == "jacoco" || mode == "both" {
		// By default JaCoCo would also spend time on JUnit's and Surefire's classes.
		flags += " -javaagent:tools/jacoco-agent.jar=append=false,destfile=jacoco.exec,includes=" + packages[s.name] + ".*"
	}
	traced := mode == "lines" || mode == "detail" || mode == "both"
	if traced {
		option, err := trace.Config{Jar: s.path("tools", "tracer.jar"), Out: traces, Classes: s.classes, Detail: mode == "detail"}.Option()
		if err != nil {
			return nil, err
		}
		flags += ` "` + option + `"`
	}
	var under []string
	if mode == "run" {
		under = []string{s.binary, "run", "--changes", "off", "--"}
	}
	began := time.Now()
	out, err := s.maven(under, "surefire:test", "-Djvm="+s.path("bin", "java"), "-DargLine="+flags)
	if err != nil {
		return nil, err
	}
	r := result{whole: time.Since(began).Seconds()}
	if mode == "run" && s.name == "hot" && !strings.Contains(string(out), "mass() returned 4") {
		return nil, fmt.Errorf("run gave no value of the getter that had been hot:\n%s", out)
	}
	times, err := os.ReadFile(s.path("bin", "time"))
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Sscan(string(times), &r.wall); err != nil {
		return nil, fmt.Errorf("reading the times %q: %w", times, err)
	}
	paths, _ := junit.Expand(context.Background(), s.dir, []string{reports})
	set, err := new(junit.Loader).Load(context.Background(), paths)
	if err != nil {
		return nil, err
	}
	if r.tests = set.Tests; len(r.tests) == 0 {
		return nil, fmt.Errorf("no test ran in mode %s", mode)
	}
	if traced {
		start := time.Now()
		r.traces, err = trace.Read(context.Background(), traces)
		r.reading = time.Since(start)
	}
	return &r, err
}
