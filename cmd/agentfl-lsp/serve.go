package main

import (
	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/server"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the language server on stdio",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return server.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), buildVersion())
		},
	}
	cmd.Flags().Bool("stdio", true, "speak LSP on stdin and stdout, the only transport")
	return cmd
}
