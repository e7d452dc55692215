package build

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// grace is how long a process has to end by itself: a test JVM writes its trace meanwhile.
const grace = 3 * time.Second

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
	family, err := startFamily(cmd)
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", cmd.Args[0], err)
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	select {
	case err = <-done:
		family.end()
	case <-ctx.Done():
		family.end()
		<-done
		return ctx.Err()
	}
	if _, err := file.Seek(0, 0); err != nil {
		return err
	}
	log.read(file)
	return err
}

// environ returns cmd's environment less the model's key, which tests and reports could print.
func environ(cmd *exec.Cmd) []string {
	return slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "AGENTFL_API_KEY=") })
}

// waitFor reports whether the condition came true within the grace period.
func waitFor(condition func() bool) bool {
	for deadline := time.Now().Add(grace); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
