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

func printResult(cmd *cobra.Command, result *localizer.Result, format string) error {
	printWarnings(cmd, result.Warnings)
	out := cmd.OutOrStdout()
	var err error
	switch format {
	case "json":
		err = printJSON(out, result)
	case "sarif":
		err = render.SARIF(out, result, buildVersion())
	case "markdown":
		_, err = io.WriteString(out, render.Markdown(result))
	default:
		_, err = io.WriteString(out, render.Text(result, isStyled(out)))
	}
	return err
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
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
		if u.Message != last && u.Message != "" {
			last = u.Message
			cmd.PrintErrln(safe.Line(u.Message, 0) + "...")
		}
	}
}

func isStyled(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "" || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
