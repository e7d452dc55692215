package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"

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
		colon := strings.LastIndexByte(*at, ':')
		line, err := strconv.Atoi((*at)[colon+1:])
		if colon <= 0 || err != nil || line < 1 {
			return fmt.Errorf("%w: --at takes PATH:LINE, such as Pricing.java:15", localizer.ErrOptions)
		}
		dir := dirArgument(args)
		place := localizer.Place{Path: fromHere(dir, (*at)[:colon]), Line: line}
		if _, err := os.Stat(place.Path); err != nil {
			place.Path = (*at)[:colon]
		}
		values, err := localizer.Values(cmd.Context(), dir, place, *test, f.options(dir), progressPrinter(cmd))
		if err != nil {
			return err
		}
		return f.print(cmd, values, render.Values(values))
	}
	return cmd
}
