// Command apps measures how well the product finds the mistakes of bench/apps/manifest.json.
// See docs/applications.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/reviewing"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command().ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func command() *cobra.Command {
	root := &cobra.Command{Use: "apps", Short: "Measure the ranking on mistakes in applications", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	c := new(collector)
	root.PersistentFlags().IntVar(&c.jobs, "jobs", 1, "workspaces to work on at once")
	root.PersistentFlags().StringVar(&c.binary, "product", "", "an agentfl-lsp to use in place of this repository's")
	add := func(use, short string, run func(context.Context) error) *cobra.Command {
		cmd := &cobra.Command{
			Use: use + " [PROGRAM|KIND|MISTAKE|pairs...]", Short: short,
			RunE: func(cmd *cobra.Command, names []string) (err error) {
				if c.libraries, err = corpus.Open("quick"); err != nil {
					return err
				}
				c.store = mistakes.Beside(c.libraries)
				if c.all, err = mistakes.Read(mistakes.ManifestPath); errors.Is(err, os.ErrNotExist) {
					return fmt.Errorf("%w: run this in the repository's root", err)
				} else if err != nil {
					return err
				}
				if c.chosen, err = selected(c.all, names); err != nil {
					return err
				}
				return run(cmd.Context())
			},
		}
		root.AddCommand(cmd)
		return cmd
	}
	add("collect", "Run the tests under the product, for the mistakes that have no run yet", c.collect).
		Flags().BoolVar(&c.again, "again", false, "run those too that have one, as a change to the tracer needs")
	add("rerank", "Rank the collected mistakes again from their reports and traces, with no JVM", c.rerank)
	var r report
	flags := add("table", "Print the scores of the kept results", func(context.Context) error { return r.print(os.Stdout, c) }).Flags()
	flags.StringVar(&r.holdOut, "hold-out", "kind", "score with weights not fitted on the mistake's kind, or program; none takes those that ship")
	flags.StringVar(&r.by, "by", "", "add a row for each program, kind or mistake")
	var sample int
	add("prove", "Prove the mistakes among their harmless edits, and part the pairs", func(ctx context.Context) error { return c.prove(ctx, sample) }).
		Flags().IntVar(&sample, "sample", 0, "mistakes to draw, with no pairs; 0 gives all")
	add("mcp", "Measure the answers of the MCP server on the collected mistakes", c.ask)
	var trial reviewing.Trial
	var setting string
	models := add("models", "Score no model and the pipelines on the collected mistakes, with the model of AGENTFL_MODEL",
		func(ctx context.Context) error { return c.models(ctx, &trial, mistakes.Setting(setting)) })
	models.Flags().StringVar(&setting, "setting", string(mistakes.Among), "what is known of the edits: only, among, off or committed")
	trial.AddFlags(models)
	add("harmless", "Check that the tests pass with all harmless edits of a program", c.checkPools)
	return root
}

// selected keeps the mistakes of these names, programs or kinds, and for "pairs" the pairs. No name keeps all.
func selected(m mistakes.Manifest, names []string) (mistakes.Manifest, error) {
	if len(names) == 0 {
		return m, nil
	}
	goesBy := func(e mistakes.Edit, name string) bool { return name == e.ID || name == e.Program || name == e.Kind }
	for _, name := range names {
		if name != "pairs" && !slices.ContainsFunc(m.Mistakes, func(e mistakes.Edit) bool { return goesBy(e, name) }) {
			return m, fmt.Errorf("the manifest has no mistake, program or kind %q", name)
		}
	}
	m.Mistakes = slices.DeleteFunc(slices.Clone(m.Mistakes), func(e mistakes.Edit) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return goesBy(e, name) })
	})
	if !slices.Contains(names, "pairs") {
		m.Pairs = nil
	}
	return m, nil
}
