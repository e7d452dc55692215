# shellcheck shell=bash
# Maven's plugins and libraries for the examples and their like. Surefire fetches its provider only when it runs.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R examples/shop examples/toolshed cmd/agentfl-lsp/testdata/lombok "$copy"
mvn --batch-mode --quiet --file "$copy/shop/pom.xml" test -Dtest=ItemTest
mvn --batch-mode --quiet --file "$copy/lombok/pom.xml" compile
mvn --batch-mode --quiet --file "$copy/toolshed/pom.xml" test -Dtest=FeeCalculatorTest
