package main

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func TestManyFaults(t *testing.T) {
	testenv.Isolate(t)
	dir := testenv.ManyFaults(t, 12)
	locate := func(args ...string) outcome {
		return cli(t, append([]string{"locate", "--rerun", "never", dir}, args...)...).expect(t, 0)
	}
	for _, c := range []struct {
		args []string
		each string
		want int
	}{
		{nil, "Fault ", 10},
		{[]string{"--faults", "0"}, "Fault ", 12},
		{[]string{"--format", "markdown", "--faults", "3"}, "Fault ", 3},
		{[]string{"--format", "json", "--faults", "3"}, `"failedTests"`, 12},
		{[]string{"--format", "sarif"}, "\"rank\": 1\n", 12},
		{[]string{"--format", "sarif", "--faults", "3"}, "\"rank\": 1\n", 3},
	} {
		if got := strings.Count(locate(c.args...).stdout, c.each); got != c.want {
			t.Errorf("%q gives %d faults, want %d", c.args, got, c.want)
		}
	}
	locate().expect(t, 0, "Not shown: 2 more faults, with 2 failed tests. --faults 0 shows all.")
}

// fullPipe is interrupted at its first write, and takes nothing until it is drained.
type fullPipe struct {
	interrupt func()
	drained   <-chan struct{}
}

func (p fullPipe) Write([]byte) (int, error) {
	p.interrupt()
	<-p.drained
	return 0, io.ErrClosedPipe
}

func TestASignalEndsABlockedWrite(t *testing.T) {
	testenv.Isolate(t)
	dir := testenv.ManyFaults(t, 2)
	for _, args := range [][]string{{"locate", "--rerun", "never", dir}, {"reports", dir}} {
		ctx, interrupt := context.WithCancel(t.Context())
		pipe := fullPipe{interrupt, t.Context().Done()}
		root := rootCommand()
		root.SetArgs(args)
		root.SetOut(pipe)
		root.SetErr(pipe)
		if code := execute(ctx, root); code != 1 || ctx.Err() == nil {
			t.Errorf("%s exits with %d, and its context ends with %v", args[0], code, ctx.Err())
		}
	}
}
