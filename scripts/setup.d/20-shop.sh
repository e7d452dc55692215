# shellcheck shell=bash
# Maven's plugins and JUnit for examples/shop. Surefire fetches its provider only when it runs.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R examples/shop/. "$copy"
mvn --batch-mode --quiet --file "$copy/pom.xml" test -Dtest=ItemTest
