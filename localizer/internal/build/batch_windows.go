package build

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
)

// longestBatchLine is cmd.exe's limit.
const longestBatchLine = 8191

// start starts cmd. Windows hands a batch file, such as mvn.cmd, to cmd.exe, which does not read
// arguments as Go quotes them: it fails on a quoted path, and takes & for the start of another command.
func start(cmd *exec.Cmd) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// One who types gradlew expects the current folder's.
	if errors.Is(cmd.Err, exec.ErrDot) {
		cmd.Err = nil
	}
	path, err := filepath.Abs(relativeTo(cmd.Dir, cmd.Path))
	if err == nil {
		path, err = exec.LookPath(path) // adds the extension
	}
	if ext := strings.ToLower(filepath.Ext(path)); cmd.Err != nil || err != nil || ext != ".cmd" && ext != ".bat" {
		return cmd.Start()
	}
	line := `"` + path + `"`
	for _, arg := range cmd.Args[1:] {
		if strings.ContainsAny(arg, "\r\n") {
			return fmt.Errorf("a batch file cannot take an argument of several lines: %q", arg)
		}
		line += " " + batchWord(arg)
	}
	if len(line) > longestBatchLine {
		return fmt.Errorf("its arguments are longer than the %d characters that a batch file can take", longestBatchLine)
	}
	// What comes from a variable is not searched for more variables, so a % stays as it is.
	cmd.Env = append(cmd.Environ(), "AGENTFL_COMMAND="+line)
	cmd.Path = filepath.Join(cmp.Or(os.Getenv("SystemRoot"), `C:\Windows`), "System32", "cmd.exe")
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /e:on /v:off /s /c "%AGENTFL_COMMAND%"`
	return cmd.Start()
}

var (
	plainWord = regexp.MustCompile(`^[\w./:\\@+-]+$`)
	// escaping matches the backslashes that a program would take to escape a quote.
	escaping = regexp.MustCompile(`(\\+)("|$)`)
)

// batchWord quotes an argument for a batch file that passes it on to a program. A quote is doubled,
// since cmd.exe knows no backslash.
func batchWord(arg string) string {
	if plainWord.MatchString(arg) {
		return arg
	}
	return `"` + strings.ReplaceAll(escaping.ReplaceAllString(arg, "$1$1$2"), `"`, `""`) + `"`
}
