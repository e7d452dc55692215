# Runs the tests of a pull request, and localizes any that fail. agentfl-comment.yml posts the result.
# This job runs the pull request's code, so it must get no secret and no right to write.
name: Tests
on: pull_request

permissions:
  contents: read

concurrency:
  group: tests-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  # Fill these in: the address of agentfl-lsp-VERSION-linux-amd64.tar.gz, and its line's hash in SHA256SUMS.
  AGENTFL_URL: ""
  AGENTFL_SHA256: ""

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The edits are found in the history.
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
          cache: maven

      - name: Install agentfl-lsp
        run: |
          cd "$(mktemp --directory --tmpdir="$RUNNER_TEMP")"
          curl --fail --silent --show-error --location --output archive --url "${AGENTFL_URL:?fill it in at the top of this workflow}"
          sha256sum --check <<<"$AGENTFL_SHA256  archive"
          tar -xzf archive --strip-components 1
          pwd >>"$GITHUB_PATH"

      - name: Test
        id: test
        run: |
          # Edits count from the branch that the pull request is for.
          git remote set-head origin -- "$GITHUB_BASE_REF"
          agentfl-lsp run -- mvn --batch-mode test

      - name: Localize
        if: failure() && steps.test.outcome == 'failure'
        timeout-minutes: 10
        run: |
          result=$RUNNER_TEMP/result
          mkdir "$result"
          # After a failed build, locate prints the errors and exits 2.
          agentfl-lsp locate --faults 3 --top 3 --format markdown >"$result/result.md" || [ $? = 2 ]
          agentfl-lsp locate --faults 3 --top 3 --rerun never >"$result/result.txt" || [ $? = 2 ]
          cat "$result/result.md" >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: failure() && steps.test.outcome == 'failure'
        with:
          name: agentfl
          path: ${{ runner.temp }}/result
          overwrite: true
          retention-days: 1
