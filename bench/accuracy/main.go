// Command accuracy measures how well the product ranks the bugs of bench/manifest.json.
// See docs/benchmark.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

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
	root := &cobra.Command{Use: "accuracy", Short: "Measure the ranking on real bugs", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	mode := root.PersistentFlags().String("mode", "quick", "run tests with plain java (quick) or with maven")
	jobs := root.PersistentFlags().Int("jobs", 1, "bugs to work on at once")
	aside := root.PersistentFlags().Bool("aside", false, "work on the programs that are set aside, in place of the others")
	type work func(context.Context, *collector, []corpus.Bug) error
	addForAll := func(use, short string, run work) *cobra.Command {
		cmd := &cobra.Command{
			Use: use + " [LIBRARY|BUG|slips...]", Short: short,
			RunE: func(cmd *cobra.Command, names []string) error {
				store, err := corpus.Open(*mode)
				if err != nil {
					return err
				}
				bugs, err := selected(names, *aside)
				if err != nil {
					return err
				}
				return run(cmd.Context(), &collector{store: store, mode: *mode, jobs: max(*jobs, 1)}, bugs)
			},
		}
		root.AddCommand(cmd)
		return cmd
	}
	// add leaves the slips out.
	add := func(use, short string, run work) *cobra.Command {
		return addForAll(use, short, func(ctx context.Context, c *collector, bugs []corpus.Bug) error {
			return run(ctx, c, slices.DeleteFunc(bugs, func(b corpus.Bug) bool { return b.Slip != nil }))
		})
	}
	addForAll("collect", "Run the tests and the product on the bugs that have no result yet",
		func(ctx context.Context, c *collector, bugs []corpus.Bug) error { return c.collect(ctx, bugs) })
	var experimentCount int
	addForAll("experiment", "Have the product experiment on the bugs where it has not yet", func(ctx context.Context, c *collector, bugs []corpus.Bug) error {
		return c.experiment(ctx, draw(bugs, experimentCount))
	}).Flags().IntVar(&experimentCount, "sample", 0, "bugs to draw; 0 gives all")
	addForAll("rerank", "Rank the collected bugs again from their reports and traces, with no JVM",
		func(ctx context.Context, c *collector, bugs []corpus.Bug) error { return c.rerank(ctx, bugs) })
	addForAll("table", "Print the scores of the kept results",
		func(_ context.Context, c *collector, bugs []corpus.Bug) error {
			return table(os.Stdout, c.store, bugs, *aside)
		})
	refuseAside := func(*cobra.Command, []string) error {
		if *aside {
			return errAside
		}
		return nil
	}
	addForAll("fit", "Fit the ranking's weights to the kept results, and write them into the product",
		func(_ context.Context, c *collector, bugs []corpus.Bug) error { return refit(c.store, bugs) }).PreRunE = refuseAside
	addForAll("ablate", "Print held-out scores without each signal",
		func(_ context.Context, c *collector, bugs []corpus.Bug) error {
			return ablate(os.Stdout, c.store, bugs)
		}).PreRunE = refuseAside
	var pairCount, editCount int
	add("pairs", "Score two bugs put in together", func(ctx context.Context, c *collector, bugs []corpus.Bug) error {
		return c.pairs(ctx, os.Stdout, bugs, pairCount)
	}).Flags().IntVar(&pairCount, "sample", 50, "pairs to draw")
	add("edits", "Score bugs hidden among harmless edits", func(ctx context.Context, c *collector, bugs []corpus.Bug) error {
		return c.edits(ctx, os.Stdout, draw(bugs, editCount))
	}).Flags().IntVar(&editCount, "sample", 0, "bugs to draw; 0 gives all")
	var proofCount, fixCount, slipCount int
	add("prove", "Prove bugs hidden among edits that their tests run", func(ctx context.Context, c *collector, bugs []corpus.Bug) error {
		return c.prove(ctx, os.Stdout, bugs, proofCount)
	}).Flags().IntVar(&proofCount, "sample", 40, "bugs to draw; 0 gives all")
	add("fix", "Look for patches of the bugs", func(ctx context.Context, c *collector, bugs []corpus.Bug) error {
		return c.fix(ctx, os.Stdout, draw(bugs, fixCount))
	}).Flags().IntVar(&fixCount, "sample", 20, "bugs to draw; 0 gives all")
	add("slips", "Look for patches of PIT's one-token mutations", func(ctx context.Context, c *collector, _ []corpus.Bug) error {
		return c.slips(ctx, os.Stdout, slipCount)
	}).Flags().IntVar(&slipCount, "sample", 25, "slips to draw from each library")
	root.AddCommand(&cobra.Command{
		Use: "mutations LIBRARY", Args: cobra.ExactArgs(1), Short: "List PIT's one-token mutations, for the miner",
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := corpus.Open(*mode)
			if err != nil {
				return err
			}
			return (&collector{store: store}).mutations(cmd.Context(), os.Stdout, args[0])
		},
	})
	var askCount int
	add("mcp", "Measure the answers of the MCP server on the collected bugs", func(ctx context.Context, c *collector, bugs []corpus.Bug) error {
		return c.ask(ctx, os.Stdout, draw(bugs, askCount))
	}).Flags().IntVar(&askCount, "sample", 20, "bugs to draw; 0 gives all")
	var trial reviewing.Trial
	var reviewCount int
	models := add("models", "Score no model and the pipelines, with the model of AGENTFL_MODEL",
		func(ctx context.Context, c *collector, bugs []corpus.Bug) error {
			return c.models(ctx, os.Stdout, &trial, draw(bugs, reviewCount))
		})
	models.Flags().IntVar(&reviewCount, "sample", 0, "bugs to draw; 0 gives all")
	trial.AddFlags(models)
	root.AddCommand(&cobra.Command{
		Use: "expect FILE METHOD N", Args: cobra.ExactArgs(3),
		Short: "Fail unless the result on stdin is traced and has the method in its top N",
		RunE: func(_ *cobra.Command, args []string) error {
			top, err := strconv.Atoi(args[2])
			if err != nil {
				return fmt.Errorf("the rank must be a number, not %q", args[2])
			}
			return expect(os.Stdout, os.Stdin, args[0], args[1], top)
		},
	})
	return root
}

func goesBy(b corpus.Bug, name string) bool {
	return name == b.ID || name == b.Library || name == "slips" && b.Slip != nil
}

// selected returns the bugs that go by these names, or all if none is named.
func selected(names []string, aside bool) ([]corpus.Bug, error) {
	manifest, err := corpus.Read(corpus.ManifestPath)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%w: run this in the repository's root", err)
	}
	bugs := manifest.Part(aside)
	if err != nil || len(names) == 0 {
		return bugs, err
	}
	for _, name := range names {
		if !slices.ContainsFunc(bugs, func(b corpus.Bug) bool { return goesBy(b, name) }) {
			return nil, fmt.Errorf("the manifest has no bug or library %q; those of %q need --aside, and no other takes it", name, manifest.Aside)
		}
	}
	return slices.DeleteFunc(bugs, func(b corpus.Bug) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return goesBy(b, name) })
	}), nil
}
