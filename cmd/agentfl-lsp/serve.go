package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/server"
)

// spareThreads answer the editor during a localization.
const spareThreads = 2

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the language server on stdio",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// While all its threads are busy, Go notices input only every 10 ms or so.
			runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spareThreads)
			return server.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), buildVersion())
		},
	}
	cmd.Flags().Bool("stdio", true, "speak LSP on stdin and stdout, the only transport")
	return cmd
}
