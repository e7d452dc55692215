// Command agentfl-lsp finds the likely causes when a Java project's tests fail. It
// is a language server, and a tool for the terminal and CI.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// version is set by release builds.
var version string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := execute(ctx, rootCommand())
	stop()
	os.Exit(code)
}

func rootCommand() *cobra.Command {
	root := serveCommand()
	root.Use = "agentfl-lsp"
	root.Short = "Find the likely causes when Java tests fail"
	root.Long = root.Short + ".\n\nWith no command it is a language server on stdio. In a terminal, start with \"agentfl-lsp locate\"."
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.AddCommand(serveCommand(), locateCommand(), runCommand(), valuesCommand(), fixCommand(), verifyCommand(), jvmOptionCommand(), mcpCommand(), reportsCommand(), doctorCommand())
	return root
}

// exitStatus is an error that has been reported already, and only sets the exit code.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// execute runs the command line and returns the exit code.
func execute(ctx context.Context, root *cobra.Command) int {
	// Cobra has checked the flags and arguments by the time this runs.
	wellFormed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { wellFormed = true }
	cmd, err := root.ExecuteContextC(ctx)
	cmd.SetContext(ctx) // Cobra sets none on a command that it refuses to run.
	var status exitStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	}
	printError(cmd, err)
	switch {
	case !wellFormed || errors.Is(err, localizer.ErrOptions):
		cmd.PrintErrf("See \"%s --help\".\n", cmd.CommandPath())
		return 2
	case errors.Is(err, localizer.ErrNoInput):
		return 2
	}
	return 1
}

func printError(cmd *cobra.Command, err error) {
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	printLine(cmd, "agentfl-lsp: "+indented(err.Error(), "  "))
}

// indented makes text safe for a terminal, and indents its further lines.
func indented(text, indent string) string {
	return strings.ReplaceAll(safe.Text(strings.TrimSpace(text)), "\n", "\n"+indent)
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
