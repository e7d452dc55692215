package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/localizer"
)

func locateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "locate [DIR]",
		Short: "Rank the likely causes of the failed tests",
		Long: "Rank the likely causes of the failed tests of the project in DIR.\n\n" +
			"It re-runs tests through the project's Maven or Gradle to trace them, and runs\n" +
			"them all first if there is no report yet. Set AGENTFL_MODEL to add a model's review.",
		Args: cobra.MaximumNArgs(1),
	}
	f := addLocateFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := dirArgument(args)
		opts, done, err := f.options(dir)
		if err != nil {
			return err
		}
		defer done()
		result, err := localizer.Localize(cmd.Context(), dir, opts, progressPrinter(cmd))
		if result == nil {
			return err
		}
		return cmp.Or(printResult(cmd, dir, result, f.rankingFlags), err)
	}
	return cmd
}

// locateFlags are the flags that locate and fix share.
type locateFlags struct {
	*rankingFlags
	rerun, prove, values, experiments string
}

func addLocateFlags(cmd *cobra.Command) *locateFlags {
	f := &locateFlags{addRankingFlags(cmd), "always", "on", "on", "off"}
	addTrialFlags(cmd, &f.opts, &f.rerun, &f.prove)
	choiceFlag(cmd, &f.values, "values", "whether it reads the values on the suspects' lines", "on", "off")
	choiceFlag(cmd, &f.experiments, "experiments", "whether it may re-run failed tests with small changes in the suspects", "on", "off")
	return f
}

// addTrialFlags adds the flags that say what may be run, and how.
func addTrialFlags(cmd *cobra.Command, opts *localizer.Options, rerun, prove *string) {
	choiceFlag(cmd, rerun, "rerun", "whether it may run tests", "always", "never")
	choiceFlag(cmd, prove, "prove", "whether it may undo recent edits in its copy, to find the guilty one", "on", "off")
	cmd.Flags().DurationVar(&opts.Budget, "budget", localizer.DefaultBudget, "time for tracing passing tests, and for each search by trials")
	cmd.Flags().BoolVar(&opts.IntegrationTests, "integration-tests", false, "re-run Failsafe's integration tests too")
	addBuildFlags(cmd, opts)
}

func (f *locateFlags) options(dir string) (opts localizer.Options, done func(), err error) {
	opts, done, err = f.rankingFlags.options(dir)
	opts.Rerun, opts.Prove, opts.Values, opts.Experiments = f.rerun == "always", f.prove == "on", f.values == "on", f.experiments == "on"
	return opts, done, err
}

func addBuildFlags(cmd *cobra.Command, opts *localizer.Options) {
	cmd.Flags().StringArrayVar(&opts.BuildArgs, "build-arg", nil, "an argument for Maven or Gradle, such as -Pfast; repeatable")
	opts.BuildTool = localizer.BuildToolWrapper
	choiceFlag(cmd, &opts.BuildTool, "build-tool", "run the project's wrapper if it has one, or mvn or gradle from PATH", localizer.BuildToolWrapper, localizer.BuildToolInstalled)
}
