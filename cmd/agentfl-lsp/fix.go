package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

func fixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix [DIR]",
		Short: "Look for a patch that makes the failed tests pass",
		Long: "Locate the faults of the project in DIR, and then try the undoing of recent edits, small\n" +
			"changes to the suspects' lines, and the model's fixes if one is set. This runs altered code, in a\n" +
			"copy. A patch that passes \"verify\" is printed, in the form that \"git apply\" takes. It exits\n" +
			"with 3 if there is none.",
		Args: cobra.MaximumNArgs(1),
	}
	apply := cmd.Flags().Bool("apply", false, "write the patch to the project's files")
	f := addLocateFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := dirArgument(args)
		opts, done, err := f.options(dir)
		if err != nil {
			return err
		}
		defer done()
		if !opts.Rerun {
			return fmt.Errorf("%w: fix has to run tests, so it cannot take --rerun never", localizer.ErrOptions)
		}
		opts.Values = opts.Values && opts.Model.Name != "" // Only a model would see them.
		mend, err := localizer.Fix(cmd.Context(), dir, opts, progressPrinter(cmd))
		if mend.Result != nil {
			printWarnings(cmd, mend.Result.Warnings)
		}
		if err == nil && *apply && mend.Diff != "" {
			err = mend.Apply()
		}
		if err != nil {
			return err
		}
		if printLine(cmd, render.Mend(mend, *apply)); mend.Diff == "" {
			return notFixed
		}
		return interruptible(cmd.Context(), func() error {
			if isTerminal(cmd.OutOrStdout()) {
				mend.Diff = safe.Text(mend.Diff)
			}
			_, err := io.WriteString(cmd.OutOrStdout(), mend.Diff)
			return err
		})
	}
	return cmd
}
