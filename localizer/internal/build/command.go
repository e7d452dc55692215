package build

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// Command is a test command that the user typed: Maven, Gradle, a wrapper, java or any script.
type Command struct {
	Args           []string
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs the command where the user would, with the option in its test JVMs unless it is empty.
// It passes on the signals that this process gets meanwhile, and returns the exit code as a shell
// would. The error is set if the command could not start, or was ended because ctx ended.
// The outcome tells only what the output did that went to no terminal.
func (c Command) Run(ctx context.Context, jvmOption string) (exitCode int, outcome Outcome, err error) {
	if len(c.Args) == 0 {
		return 2, outcome, errors.New("no command: give one, as in `agentfl-lsp run -- mvn test`")
	}
	args, env, err := c.inject(jvmOption)
	if err != nil {
		return 1, outcome, err
	}
	cmd := exec.Command(c.Args[0], args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Stdin, c.Stdout, c.Stderr
	cmd.Env = append(environ(cmd), env...)
	cmd.WaitDelay = time.Second // a daemon may keep our pipes open
	if len(env) > 0 && c.Stderr != nil {
		if value, ok := strings.CutPrefix(env[0], "JAVA_TOOL_OPTIONS="); ok {
			filter := newBannerFilter(c.Stderr, value)
			defer filter.flush()
			if cmd.Stderr = filter; sameStream(c.Stdout, c.Stderr) && !isTerminal(c.Stdout) {
				cmd.Stdout = filter
			}
		}
	}

	signals := make(chan os.Signal, 4)
	for _, s := range passedOn {
		if !signal.Ignored(s) { // as under nohup, which the command must inherit
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	// The signal for a dead parent follows the thread that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	dieWithParent(cmd)
	tap := newTap(cmd)
	if err = start(cmd); err != nil {
		tap.close()
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return 127, outcome, fmt.Errorf("cannot run %s: it was not found: check its name and PATH", c.Args[0])
	} else if err != nil {
		return 126, outcome, fmt.Errorf("cannot run %s: %w", c.Args[0], err)
	}
	err = supervise(ctx, cmd, signals)
	tap.close()
	exitCode = shellCode(cmd.ProcessState)
	return exitCode, c.outcome(&tap.log, exitCode), err
}

func (c Command) outcome(log *output, exitCode int) Outcome {
	outcome := Outcome{Crash: log.crashOf()}
	// Under Maven's --fail-never, a failed build has an account but no exit code.
	if dir, err := filepath.Abs(c.Dir); err == nil && (exitCode != 0 || len(log.problems) > 0) {
		if outcome.Failure = log.failure(dir); outcome.Failure != nil {
			outcome.Failure.Cause = oneLine(strings.ReplaceAll(outcome.Failure.Cause, dir+string(filepath.Separator), ""))
		}
	}
	return outcome
}

// supervise waits for cmd. After a signal, it is up to the command how it ends, even if that signal
// has ended ctx too.
func supervise(ctx context.Context, cmd *exec.Cmd, signals <-chan os.Signal) error {
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(done)
	}()
	ended := ctx.Done()
	var stop <-chan time.Time
	for {
		select {
		case <-done:
			return nil
		case s := <-signals:
			passOn(cmd.Process, s)
			ended, stop = nil, nil
		case <-ended:
			ended, stop = nil, time.After(50*time.Millisecond)
		case <-stop:
			endTree(ctx, &process.Process{Pid: int32(cmd.Process.Pid)})
			<-done
			return ctx.Err()
		}
	}
}

// endTree ends a process and those below it, but for a Gradle daemon, which is the user's to keep.
func endTree(ctx context.Context, top *process.Process) {
	children := map[int32][]*process.Process{}
	for _, p := range processes() {
		if parent, err := p.Ppid(); err == nil && !slices.Contains(arguments(p), "org.gradle.launcher.daemon.bootstrap.GradleDaemon") {
			children[parent] = append(children[parent], p)
		}
	}
	tree := []*process.Process{top}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, children[tree[i].Pid]...)
		delete(children, tree[i].Pid)
	}
	for _, p := range slices.Backward(tree) {
		_ = p.Terminate()
	}
	if !waitFor(ctx, func() bool { return !slices.ContainsFunc(tree, alive) }) {
		for _, p := range tree {
			_ = p.Kill()
		}
	}
}

// inject returns the command's arguments and extra environment. JAVA_TOOL_OPTIONS is the last
// resort, since it reaches every JVM, those that tests start too.
func (c Command) inject(option string) (args, env []string, err error) {
	args = c.Args[1:]
	if option == "" {
		return args, nil, nil
	}
	switch programName(c.Args[0]) {
	case "gradle", "gradlew":
		script, err := initScript("trace")
		return append(script, args...), []string{"AGENTFL_JVM_OPTION=" + option}, err
	case "mvn", "mvnw", "mvnd":
		dir, err := filepath.Abs(cmp.Or(c.Dir, "."))
		if err != nil {
			return nil, nil, err
		}
		debugs := slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "fe.debug") || strings.Contains(arg, "fire.debug") })
		if r := readReactor(projectDir(dir, args)); len(r.modules) > 0 && !r.mayNotFork(args) && !debugs {
			return append(forkOptions(option), args...), nil, nil
		}
	}
	return args, []string{toolOptions(option)}, nil
}

// bannerFilter hides our part of the line that a JVM prints when it finds JAVA_TOOL_OPTIONS.
type bannerFilter struct {
	out           io.Writer
	banner, usual []byte
	held          []byte // may be the start of a banner
}

func newBannerFilter(out io.Writer, value string) *bannerFilter {
	const prefix = "Picked up JAVA_TOOL_OPTIONS: "
	newline := "\n"
	if runtime.GOOS == "windows" {
		newline = "\r\n"
	}
	f := &bannerFilter{out: out, banner: []byte(prefix + value + newline)}
	if own, ok := os.LookupEnv("JAVA_TOOL_OPTIONS"); ok {
		f.usual = []byte(prefix + own + newline)
	}
	return f
}

func (f *bannerFilter) Write(data []byte) (int, error) {
	text := bytes.ReplaceAll(append(f.held, data...), f.banner, f.usual)
	start := bytes.LastIndexByte(text, '\n') + 1
	if !bytes.HasPrefix(f.banner, text[start:]) {
		start = len(text)
	}
	f.held = text[start:]
	_, err := f.out.Write(text[:start])
	return len(data), err
}

func (f *bannerFilter) flush() { _, _ = f.out.Write(f.held) }
