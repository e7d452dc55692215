# shellcheck shell=bash
# The Go modules of each release, which the tests in e2e build offline.
while read -r commit; do
  git cat-file -e "$commit" 2>/dev/null || continue
  release=$(mktemp -d)
  git archive "$commit" go.mod go.sum | tar -x -C "$release"
  go -C "$release" mod download
  rm -r "$release"
done <e2e/testdata/releases.txt
