package main

import (
	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/internal/mcpserver"
	"github.com/agentfl/agentfl-lsp/localizer"
)

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve coding agents over MCP, on stdio",
		Long: "Serve the tools locate, explain, values and verify to a coding agent, over MCP on stdio.\n" +
			"They run the tests of the projects that the agent names, and never edit their sources.",
		Example: "  claude mcp add agentfl -- agentfl-lsp mcp",
		Args:    cobra.NoArgs,
	}
	// The agent is the model, so no other is asked.
	opts := localizer.Options{Top: 5, Changes: true, Values: true}
	rerun, prove := "always", "on"
	cmd.Flags().SortFlags = false
	addTrialFlags(cmd, &opts, &rerun, &prove)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts.Rerun, opts.Prove = rerun == "always", prove == "on"
		return mcpserver.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), opts, buildVersion())
	}
	return cmd
}
