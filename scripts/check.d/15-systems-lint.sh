# shellcheck shell=bash
# The packages with files for Windows alone, the workflows, and the scripts that they run.
GOOS=windows golangci-lint run ./localizer/internal/{build,watch}
PATH=$AGENTFL_TOOLS/workflows/bin:$PATH
actionlint .github/workflows/*.yml examples/ci/*.yml
shellcheck --external-sources --source-path SCRIPTDIR scripts/{release,wine}
