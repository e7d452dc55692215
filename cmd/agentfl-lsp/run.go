package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// notStarted is what shells exit with when a command cannot be found.
const notStarted = 127

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND...",
		Short: "Run your own test command with the tracer, then rank the suspects",
		Long: "Run your own test command in this folder with the tracer attached, keep the traces,\n" +
			"and rank the suspects. It exits as the command did.",
		Example: "  agentfl-lsp run -- mvn test\n  agentfl-lsp run -- ./gradlew check",
		Args:    cobra.MinimumNArgs(1),
	}
	f := addRankingFlags(cmd)
	quiet := cmd.Flags().BoolP("quiet", "q", false, "print the result without the command's output")
	cmd.Flags().SetInterspersed(false)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, done, err := f.options(".")
		if err != nil {
			return err
		}
		defer done()
		command := localizer.Command{Args: args, Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
		if f.format != "text" {
			// stdout must hold nothing but the result, for a program to read.
			command.Stdout = cmd.ErrOrStderr()
		}
		var output tail
		if *quiet {
			command.Stdout, command.Stderr = &output, &output
		}
		code, result, err := localizer.Run(cmd.Context(), ".", command, opts, progressPrinter(cmd))
		if end := output.String(); code != 0 && end != "" && !explains(result) {
			printLine(cmd, "The end of the command's output:\n  "+indented(end, "  "))
		}
		if err == nil {
			printLine(cmd, "")
			err = printResult(cmd, ".", result, f)
		}
		if err != nil {
			printError(cmd, err)
		}
		if code < 0 {
			return exitStatus(notStarted)
		}
		return exitStatus(code)
	}
	return cmd
}

// explains reports whether a result, which may be nil, tells why a command failed.
func explains(r *localizer.Result) bool {
	if r == nil || r.Status == localizer.StatusPassing {
		return false
	}
	return r.Status != localizer.StatusBuildFailed || slices.ContainsFunc(r.BuildErrors, func(e localizer.BuildError) bool { return e.Line > 0 })
}
