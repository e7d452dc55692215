//go:build linux

package build

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
)

func TestCommand(t *testing.T) {
	dir := tree(t, "plain", "not a program", "Show.java",
		`class Show { public static void main(String[] a) { System.out.print(System.getProperty("p") + System.getProperty("own")); } }`)
	t.Setenv("JAVA_TOOL_OPTIONS", "-Down=!")
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"sh", "-c", "cat; printf 'Picked up' >&2; exit 3"}, "3|input|Picked up|<nil>"},
		{[]string{"sh", "-c", "kill -9 $$"}, "137|||<nil>"},
		{[]string{"java", "Show.java"}, "0|it's so!|Picked up JAVA_TOOL_OPTIONS: -Down=!\n|<nil>"},
		{[]string{"no-such-command"}, "127|||cannot run no-such-command: it was not found: check its name and PATH"},
		{[]string{"./plain"}, "126|||cannot run ./plain: fork/exec ./plain: exec format error"},
	} {
		var stdout, stderr bytes.Buffer
		code, _, err := Command{c.args, dir, strings.NewReader("input"), &stdout, &stderr}.Run(t.Context(), "-Dp=it's so")
		same(t, fmt.Sprint(c.args), fmt.Sprintf("%d|%s|%s|%v", code, &stdout, &stderr, err), c.want)
	}
}

func TestCommandGetsOurSignals(t *testing.T) {
	const script = `trap 'echo TERM >&3; exit 5' TERM; trap 'echo INT >&3; exit 6' INT; echo ready >&3; read line`
	// A background job starts with SIGINT ignored. Children inherit that, unless we catch it.
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGINT)
	defer signal.Stop(caught)
	for sent, want := range map[syscall.Signal]string{syscall.SIGTERM: "TERM\n5", syscall.SIGINT: "INT\n6", syscall.SIGKILL: "TERM\n-1"} {
		// The script answers past us, since its output passes through us and we may be dead.
		answers := filepath.Join(t.TempDir(), "answers")
		check(t, syscall.Mkfifo(answers, 0o600))
		cmd := inRole("command", "", "sh", "-c", `exec 3>"$0"; `+script, answers)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		must(cmd.StdinPipe())
		check(t, cmd.Start())
		out := bufio.NewReader(must(os.Open(answers)))
		must(out.ReadString('\n'))
		check(t, cmd.Process.Signal(sent))
		line, _ := out.ReadString('\n')
		_ = cmd.Wait()
		same(t, sent.String(), fmt.Sprint(line, cmd.ProcessState.ExitCode()), want)
	}
}

func TestBannerInPieces(t *testing.T) {
	const text = "a\nPicked up JAVA_TOOL_OPTIONS: -Dx\nPicked up apples\nprompt> "
	for size := 1; size <= len(text); size++ {
		var out bytes.Buffer
		filter := newBannerFilter(&out, "-Dx")
		filter.usual = nil
		for i := 0; i < len(text); i += size {
			must(filter.Write([]byte(text[i:min(i+size, len(text))])))
		}
		same(t, fmt.Sprint("in pieces of ", size), out.String(), "a\nPicked up apples\nprompt> ")
	}
}

// A child that leaves the process group and ignores SIGTERM still has to go.
func TestStubbornProcessesAreKilled(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.Command("sh", "-c", `trap '' TERM; setsid sh -c 'echo $$ >pid; exec sleep 600' & wait`)
	cmd.Dir = dir
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- runLogged(ctx, cmd, dir+"/log", &output{}) }()
	child := &process.Process{}
	eventually(t, "the child runs", func() bool {
		_, err := fmt.Sscan(readText(dir, "pid"), &child.Pid)
		return err == nil
	})
	cancel()
	same(t, "the error", fmt.Sprint(<-done), context.Canceled.Error())
	same(t, "the child is alive", alive(child), false)
}
