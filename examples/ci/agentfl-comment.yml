# Keeps one comment on a pull request, with the result of tests.yml. This job may write even when the
# pull request is from a fork, so it checks nothing out and runs nothing that the tests made.
name: AgentFL comment
on:
  workflow_run:
    workflows: [Tests]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

concurrency:
  group: agentfl-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v5
        if: github.event.workflow_run.conclusion == 'failure'
        continue-on-error: true # The run may have failed before its tests.
        with:
          name: agentfl
          path: ${{ runner.temp }}/result
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}

      - name: Comment
        shell: bash
        env:
          TOKEN: ${{ github.token }}
        run: |
          cd "$RUNNER_TEMP"
          mark='<!-- agentfl -->'
          event() { jq --raw-output ".workflow_run | $1" "$GITHUB_EVENT_PATH"; }
          api() {
            curl --silent --show-error --fail-with-body --header "Authorization: Bearer $TOKEN" \
              --url "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1" "${@:2}"
          }

          # GitHub says which pull request this is, and the artifact has no say. A run of an older commit finds none.
          commit=$(event .head_sha)
          head=$(event '"\(.head_repository.owner.login):\(.head_branch)" | @uri')
          pull=$(api "pulls?state=open&head=$head" | jq --arg commit "$commit" 'first(.[] | select(.head.sha == $commit).number)')
          [[ $pull ]] || exit 0

          comment='' page=0
          while [[ ! $comment ]]; do
            api "issues/$pull/comments?per_page=100&page=$((++page))" >comments.json
            comment=$(jq --arg mark "$mark" 'first(.[] | select(.user.login == "github-actions[bot]" and (.body | startswith($mark))).id)' comments.json)
            [[ $(jq length comments.json) == 100 ]] || break
          done

          # A fork can put anything in the artifact. Indented, it can hold no link, image or mention.
          if [[ $(event .head_repository.full_name) == "$GITHUB_REPOSITORY" ]]; then
            result=result/result.md indent=''
          else
            result=result/result.txt indent='    '
          fi
          # With no result there is no new comment, but an old one must not stand.
          if [[ $(event .conclusion) == success ]]; then
            echo "The tests pass now." >text
          elif [[ -s $result && -f $result && ! -L $result ]]; then
            head --bytes 200000 "$result" >text
            fresh=yes
          else
            echo "The run failed, and left no result." >text
          fi
          [[ $comment || ${fresh:-} ]] || exit 0

          # A comment holds 65,536 characters. It is cut between lines, which leaves no code span open.
          jq --null-input --rawfile text text --arg mark "$mark" --arg indent "${fresh:+$indent}" \
            --arg source "From [the run]($(event .html_url)) of $commit" '
            ($text | rtrimstr("\n") | split("\r") | join("") | split("\n") | map($indent + .) | join("\n")) as $all
            | if ($all | length) <= 60000 then "\($source):\n\n\($all)"
              else "\($source), whose summary has the rest:\n\n\($all[:60000] | split("\n")[:-1] | join("\n"))" end
            | {body: "\($mark)\n\(.)"}' >body.json
          if [[ $comment ]]; then
            api "issues/comments/$comment" --request PATCH --json @body.json >/dev/null
          else
            api "issues/$pull/comments" --json @body.json >/dev/null
          fi
