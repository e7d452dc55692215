package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/localizer"
)

func doctorCommand() *cobra.Command {
	opts := localizer.Options{Model: localizer.ModelFromEnv()}
	cmd := &cobra.Command{
		Use:   "doctor [DIR]",
		Short: "Check the JDK, build tool, reports, tracer and model",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			findings, err := localizer.Doctor(cmd.Context(), dirArgument(args), opts)
			if err != nil {
				return err
			}
			status := exitStatus(0)
			for _, finding := range findings {
				mark := "ok"
				if !finding.OK {
					mark, status = "MEND", 1
				}
				head := fmt.Sprintf("%-5s %-8s ", mark, finding.Subject)
				fmt.Fprintln(cmd.OutOrStdout(), head+indented(finding.Text, strings.Repeat(" ", len(head))))
			}
			return status
		},
	}
	addBuildFlags(cmd, &opts)
	return cmd
}
