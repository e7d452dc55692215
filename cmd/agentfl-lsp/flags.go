package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// choiceFlag adds a flag whose default is what value holds.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	cmd.Flags().Var(choice{value, allowed}, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
}

// rankingFlags are the flags that locate and run share.
type rankingFlags struct {
	opts                        localizer.Options
	format, changes, transcript string
	faults                      int
}

func addRankingFlags(cmd *cobra.Command) *rankingFlags {
	f := &rankingFlags{opts: localizer.Options{Model: localizer.ModelFromEnv()}, format: "text", changes: "on"}
	model := &f.opts.Model
	model.Pipeline = "full"
	flags := cmd.Flags()
	flags.SortFlags = false
	choiceFlag(cmd, &f.format, "format", "form of the result", "text", "json", "markdown", "sarif")
	flags.IntVar(&f.opts.Top, "top", 5, "suspects for each fault; 0 gives all")
	flags.IntVar(&f.faults, "faults", render.DefaultFaults, "faults to show as text or Markdown, the largest first; 0 gives all")
	flags.StringArrayVar(&f.opts.Reports, "reports", nil, "a report, folder or glob, in place of discovery; repeatable")
	choiceFlag(cmd, &f.opts.Formula, "formula", "rank by this coverage formula alone", localizer.Formulas()...)
	choiceFlag(cmd, &f.changes, "changes", "whether recent edits count as evidence", "on", "off")
	choiceFlag(cmd, &model.Pipeline, "pipeline", "how the model reviews the suspects", "full", "paper")
	flags.IntVar(&model.ContextTokens, "context-tokens", model.ContextTokens, "size of the model's context")
	flags.IntVar(&model.TokenBudget, "token-budget", 0, "most tokens that the review may use")
	flags.IntVar(&model.Votes, "votes", 1, "times that the model compares the best suspects")
	flags.StringVar(&f.transcript, "transcript", "", "write the whole dialogue with the model to this `file`")
	return f
}

// options completes the options for the project in dir. Call done when they are no longer in use.
func (f *rankingFlags) options(dir string) (opts localizer.Options, done func(), err error) {
	opts, done = f.opts, func() {}
	if f.faults < 0 {
		return opts, done, fmt.Errorf("%w: --faults must be 0 or more", localizer.ErrOptions)
	}
	opts.Changes = f.changes == "on"
	for i, pattern := range opts.Reports {
		opts.Reports[i] = fromHere(dir, pattern)
	}
	if f.transcript != "" {
		file, err := os.OpenFile(f.transcript, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return opts, done, fmt.Errorf("cannot write the transcript: %w", err)
		}
		opts.Model.Transcript, done = file, func() { file.Close() }
	}
	return opts, done, nil
}

// fromHere anchors a relative pattern at the current folder, as a shell would, unless its fixed
// part exists only in the project.
func fromHere(dir, pattern string) string {
	fixed := pattern
	if wildcard := strings.IndexAny(pattern, "*?[{"); wildcard >= 0 {
		fixed = filepath.Dir(pattern[:wildcard] + "x")
	}
	_, notHere := os.Stat(fixed)
	_, notThere := os.Stat(filepath.Join(dir, fixed))
	if matches, _ := filepath.Glob(pattern); fixed == "." && len(matches) == 0 || notHere != nil && notThere == nil {
		return pattern
	}
	if absolute, err := filepath.Abs(pattern); err == nil {
		return absolute
	}
	return pattern
}

func dirArgument(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}
