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
	f := addRankingFlags(cmd)
	rerun, experiments := "always", "off"
	choiceFlag(cmd, &rerun, "rerun", "whether it may run tests", "always", "never")
	choiceFlag(cmd, &experiments, "experiments", "whether it may re-run failed tests with altered conditions", "on", "off")
	cmd.Flags().DurationVar(&f.opts.Budget, "budget", localizer.DefaultBudget, "time for tracing passing tests")
	cmd.Flags().BoolVar(&f.opts.IntegrationTests, "integration-tests", false, "re-run Failsafe's integration tests too")
	addBuildFlags(cmd, &f.opts)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := dirArgument(args)
		opts, done, err := f.options(dir)
		if err != nil {
			return err
		}
		defer done()
		opts.Rerun, opts.Experiments = rerun == "always", experiments == "on"
		result, err := localizer.Localize(cmd.Context(), dir, opts, progressPrinter(cmd))
		if result == nil {
			return err
		}
		return cmp.Or(printResult(cmd, dir, result, f), err)
	}
	return cmd
}

func addBuildFlags(cmd *cobra.Command, opts *localizer.Options) {
	cmd.Flags().StringArrayVar(&opts.BuildArgs, "build-arg", nil, "an argument for Maven or Gradle, such as -Pfast; repeatable")
	opts.BuildTool = localizer.BuildToolWrapper
	choiceFlag(cmd, &opts.BuildTool, "build-tool", "run the project's wrapper if it has one, or mvn or gradle from PATH", localizer.BuildToolWrapper, localizer.BuildToolInstalled)
}
