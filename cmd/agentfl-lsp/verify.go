package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// notFixed is the exit code of verify and fix when they ran to the end, and the tests do not pass.
const notFixed exitStatus = 3

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [DIR]",
		Short: "Say whether the failed tests pass now, and whether others broke",
		Long: "Run the failed tests of the project in DIR, and the passing tests that the edits since\n" +
			"can affect, through its Maven or Gradle in a copy. It exits with 0 if all pass, and else with 3.",
		Args: cobra.MaximumNArgs(1),
	}
	f := addRunFlags(cmd)
	patch := cmd.Flags().String("patch", "", "first apply the unified diff in this `file`, in the copy only; - reads stdin")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		diff, err := readDiff(cmd, *patch)
		if err != nil {
			return err
		}
		dir := dirArgument(args)
		v, err := localizer.Verify(cmd.Context(), dir, diff, f.options(dir), progressPrinter(cmd))
		if err != nil {
			return err
		}
		printWarnings(cmd, v.Warnings)
		if err := f.print(cmd, v, render.Verification(v)); err != nil || v.Verdict == localizer.OutcomeFixed {
			return err
		}
		return notFixed
	}
	return cmd
}

func readDiff(cmd *cobra.Command, path string) (*localizer.Diff, error) {
	if !cmd.Flags().Changed("patch") {
		return nil, nil
	}
	read := func() ([]byte, error) { return os.ReadFile(path) }
	if path == "-" {
		path, read = "the patch on stdin", func() ([]byte, error) { return io.ReadAll(cmd.InOrStdin()) }
	}
	var data []byte
	if err := interruptible(cmd.Context(), func() (err error) { data, err = read(); return err }); cmd.Context().Err() != nil {
		return nil, cmd.Context().Err()
	} else if err != nil {
		return nil, fmt.Errorf("%w: cannot read the patch: %w", localizer.ErrNoInput, err)
	}
	return &localizer.Diff{Name: path, Text: string(data)}, nil
}

// runFlags are those of the commands that run tests and rank nothing.
type runFlags struct {
	opts   localizer.Options
	format string
}

func addRunFlags(cmd *cobra.Command) *runFlags {
	f := &runFlags{opts: localizer.Options{Rerun: true}, format: "text"}
	cmd.Flags().SortFlags = false
	choiceFlag(cmd, &f.format, "format", "form of the result", "text", "json")
	cmd.Flags().StringArrayVar(&f.opts.Reports, "reports", nil, "a report, folder or glob, in place of discovery; repeatable")
	cmd.Flags().BoolVar(&f.opts.IntegrationTests, "integration-tests", false, "run Failsafe's integration tests too")
	addBuildFlags(cmd, &f.opts)
	return f
}

func (f *runFlags) options(dir string) localizer.Options {
	for i, pattern := range f.opts.Reports {
		f.opts.Reports[i] = fromHere(dir, pattern)
	}
	return f.opts
}

func (f *runFlags) print(cmd *cobra.Command, value any, text string) error {
	return interruptible(cmd.Context(), func() error {
		if f.format == "json" {
			return printJSON(cmd.OutOrStdout(), value)
		}
		_, err := io.WriteString(cmd.OutOrStdout(), text)
		return err
	})
}
