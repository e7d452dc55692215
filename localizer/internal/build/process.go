package build

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// grace is how long a process has to end by itself: a test JVM writes its trace meanwhile.
// A cancelled run has shortGrace, since nobody wants its traces and someone is waiting.
const (
	grace      = 3 * time.Second
	shortGrace = 250 * time.Millisecond
)

// cancelled reports whether ctx has ended other than by its deadline. Of a run that is out of
// time, the traces and reports are still of use.
func cancelled(ctx context.Context) bool {
	return ctx.Err() != nil && !errors.Is(context.Cause(ctx), context.DeadlineExceeded)
}

// newMark returns a variable that tells the processes of one run.
func newMark() string { return "AGENTFL_RUN=" + rand.Text() }

// runLogged runs cmd and, however that ends, leaves none of the processes that it started. Output
// goes to a file, since a pipe would stay open in a daemon.
func runLogged(ctx context.Context, cmd *exec.Cmd, logPath string, log *output) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	file, err := os.Create(logPath)
	if err != nil {
		return err
	}
	defer file.Close()
	cmd.Stdout, cmd.Stderr, cmd.Env = file, file, environ(cmd)
	if runtime.GOOS == "windows" {
		cmd.Env = printingUTF8(cmd.Env)
	}
	family, err := startFamily(cmd)
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", cmd.Args[0], err)
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	select {
	case err = <-done:
		family.end(ctx)
	case <-ctx.Done():
		family.end(ctx)
		<-done
		return ctx.Err()
	}
	if _, err := file.Seek(0, 0); err != nil {
		return err
	}
	lines := &lineWriter{log: log}
	_, _ = io.Copy(lines, file) // what cannot be read explains nothing
	lines.flush()
	return err
}

// printingUTF8 adds to an environment what makes Maven and Gradle print paths as we read them, and not
// in Windows' code page. Unlike file.encoding, it does not change how sources are read.
func printingUTF8(env []string) []string {
	const options = "-Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 -Dsun.stdout.encoding=UTF-8 -Dsun.stderr.encoding=UTF-8"
	for _, name := range []string{"MAVEN_OPTS=", "GRADLE_OPTS="} {
		last := name
		for _, variable := range env {
			if strings.HasPrefix(strings.ToUpper(variable), name) {
				last = variable + " "
			}
		}
		env = append(env, last+options)
	}
	return env
}

// environ returns cmd's environment less the model's key, which tests and reports could print.
func environ(cmd *exec.Cmd) []string {
	return slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		return strings.HasPrefix(strings.ToUpper(variable), "AGENTFL_API_KEY=") // Windows ignores the case.
	})
}

// waitFor reports whether the condition came true within the grace period.
func waitFor(ctx context.Context, condition func() bool) bool {
	for start := time.Now(); !condition(); time.Sleep(20 * time.Millisecond) {
		if waited := time.Since(start); waited > grace || waited > shortGrace && cancelled(ctx) {
			return false
		}
	}
	return true
}
