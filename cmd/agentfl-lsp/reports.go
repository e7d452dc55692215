package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

func reportsCommand() *cobra.Command {
	format := "text"
	cmd := &cobra.Command{
		Use:   "reports PATH...",
		Short: "Print what is read from these reports, folders or globs",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return interruptible(cmd.Context(), func() error { return printReports(cmd, args, format) })
		},
	}
	choiceFlag(cmd, &format, "format", "form of the output", "text", "json")
	return cmd
}

func printReports(cmd *cobra.Command, patterns []string, format string) error {
	reports, err := localizer.ReadReportsContext(cmd.Context(), patterns)
	if err != nil {
		return err
	}
	printWarnings(cmd, reports.Warnings)
	if format == "json" {
		return printJSON(cmd.OutOrStdout(), reports)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), render.Reports(reports))
	return err
}
