package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/localizer"
)

func jvmOptionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "jvm-option [DIR]",
		Short: "Print the JVM option that lets any test runner report to agentfl-lsp",
		Long: "Print one -javaagent option for the project in DIR. The results and traces of any test JVM that is\n" +
			"started with it reach \"locate\" and the server, with no XML report. The option stays valid through\n" +
			"upgrades, so it can be saved in a run configuration.",
		Example: "  java \"$(agentfl-lsp jvm-option)\" -cp CLASSES org.junit.runner.JUnitCore shop.CartTest\n  agentfl-lsp locate",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			option, err := localizer.JVMOption(cmd.Context(), append(args, ".")[0], localizer.Options{})
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), option)
			}
			return err
		},
	}
}
