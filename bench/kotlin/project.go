package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/agentfl/agentfl-lsp/bench/proving"
	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// frameworks matches the dependencies that only src/frameworks needs. Kotest would scan the class path in each run.
var frameworks = regexp.MustCompile(`(?m)^.*io\.(kotest|mockk).*\n`)

// project is a copy of the parcels, for mvn or gradle.
type project struct {
	dir, tool string
	units     bool
}

// create commits the project with no fault.
func (p project) create(ctx context.Context) error {
	source := testenv.Repo("e2e", "testdata", "parcels")
	err := errors.Join(os.RemoveAll(p.dir), os.CopyFS(p.dir, os.DirFS(source)), os.RemoveAll(filepath.Join(p.dir, "src", "frameworks")),
		p.replace("pom.xml", ">parcels<", ">"+filepath.Base(p.dir)+"<"),
		os.WriteFile(filepath.Join(p.dir, ".gitignore"), []byte("/target/\n/build/\n/.gradle/\n/.kotlin/\n"), 0o644))
	if p.units {
		err = errors.Join(err, os.CopyFS(filepath.Join(p.dir, "src", "test", "kotlin"), os.DirFS(testenv.Repo("bench", "kotlin", "testdata"))))
	}
	if p.tool == "gradle" {
		script, readErr := os.ReadFile(source + ".gradle")
		script = frameworks.ReplaceAll(script, nil)
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(p.dir, "build.gradle"), script, 0o644), os.Remove(filepath.Join(p.dir, "pom.xml")))
	}
	return errors.Join(err, p.git(ctx, "init"), p.git(ctx, "add", "."),
		p.git(ctx, "-c", "user.name=bench", "-c", "user.email=bench@example.org", "commit", "--message=Start"))
}

// inject makes the fault the project's only edit.
func (p project) inject(ctx context.Context, f fault) error {
	return errors.Join(p.git(ctx, "checkout", "--", "src"), p.replace("src/main/kotlin/post/"+f.File, f.Right, f.Wrong))
}

func (p project) replace(name, old, replacement string) error {
	path := filepath.Join(p.dir, name)
	data, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(data), old) {
		return errors.Join(err, fmt.Errorf("%s does not hold %q", name, old))
	}
	return os.WriteFile(path, []byte(strings.Replace(string(data), old, replacement, 1)), 0o644)
}

func (p project) git(ctx context.Context, args ...string) error {
	return proving.Run(ctx, p.dir, "", "git", args...)
}
