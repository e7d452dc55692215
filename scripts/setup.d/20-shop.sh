# shellcheck shell=bash
# Maven's plugins and libraries for examples/shop and its like. Surefire fetches its provider only when it runs.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R examples/shop cmd/agentfl-lsp/testdata/lombok "$copy"
mvn --batch-mode --quiet --file "$copy/shop/pom.xml" test -Dtest=ItemTest
mvn --batch-mode --quiet --file "$copy/lombok/pom.xml" compile
