package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

func valuesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "values [DIR] --at PATH:LINE",
		Short:   "Show the variables at a line, as a failed test reaches it",
		Example: "  agentfl-lsp values --at Pricing.java:15 --test CartTest.appliesCoupon",
		Args:    cobra.MaximumNArgs(1),
	}
	at := cmd.Flags().String("at", "", "the `PATH:LINE`; the end of a path is enough")
	test := cmd.Flags().String("test", "", "the failed test, as `CLASS.METHOD` or either alone")
	f := addRunFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		place, ok := localizer.ParsePlace(*at)
		if !ok {
			return fmt.Errorf("%w: --at takes PATH:LINE, such as Pricing.java:15", localizer.ErrOptions)
		}
		dir := dirArgument(args)
		if here := fromHere(dir, place.Path); filepath.IsAbs(here) {
			if _, err := os.Stat(here); err == nil {
				place.Path = here
			}
		}
		values, err := localizer.Values(cmd.Context(), dir, place, *test, f.options(dir), progressPrinter(cmd))
		if err != nil {
			return err
		}
		return f.print(cmd, values, render.Values(values))
	}
	return cmd
}
