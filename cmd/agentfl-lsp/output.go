package main

import (
	"encoding/json"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// printResult prints a result as the flags ask, unless the user interrupts.
func printResult(cmd *cobra.Command, dir string, result *localizer.Result, f *rankingFlags) error {
	return interruptible(cmd.Context(), func() (err error) {
		printWarnings(cmd, result.Warnings)
		out := cmd.OutOrStdout()
		switch f.format {
		case "json":
			err = printJSON(out, result)
		case "sarif":
			// Code scanning closes the alerts that a log lacks, so only the user leaves faults out.
			faults := 0
			if cmd.Flags().Changed("faults") {
				faults = f.faults
			}
			err = render.SARIF(out, result, dir, faults, buildVersion())
		case "markdown":
			_, err = io.WriteString(out, render.Markdown(result, f.faults))
		default:
			_, err = io.WriteString(out, render.Text(result, f.faults, isStyled(out)))
		}
		return err
	})
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printLine prints on stderr, which may be the same full pipe as stdout.
func printLine(cmd *cobra.Command, line string) {
	_ = interruptible(cmd.Context(), func() error {
		cmd.PrintErrln(line)
		return nil
	})
}

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		cmd.PrintErrln("warning: " + indented(warning, "  "))
	}
}

// progressPrinter prints each new step on stderr.
func progressPrinter(cmd *cobra.Command) func(localizer.Update) {
	var last string
	return func(u localizer.Update) {
		if u.Message != last && u.Message != "" && cmd.Context().Err() == nil {
			last = u.Message
			printLine(cmd, safe.Line(u.Message, 0)+"...")
		}
	}
}

func isStyled(out io.Writer) bool {
	return isTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "" && os.Getenv("TERM") != "dumb"
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
