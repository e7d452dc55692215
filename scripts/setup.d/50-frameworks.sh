# shellcheck shell=bash
# The test frameworks and Surefire providers of localizer/testdata/frameworks.
data=localizer/testdata/frameworks
installed=$HOME/.m2/.agentfl-frameworks
needs() { cat "$data/pom.xml" "$data"/*/pom.xml; echo "${AGENTFL_SLOW_TESTS:-}"; }
needs | cmp -s - "$installed" && exit 0
echo "Fetching the test frameworks"
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R "$data/." "$copy"
# Surefire fetches its provider only when it runs. These tests are meant to fail.
fetch() {
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" mvn --batch-mode --file "$copy/pom.xml" test -Dtest=SoftTest,RowsTest "$@" >"$copy/log" 2>&1 ||
    { cat "$copy/log"; exit 1; }
}
fetch
[[ -z ${AGENTFL_SLOW_TESTS:-} ]] || fetch -Dsurefire.version=2.22.2 --projects platform,junit4,testng
needs >"$installed"
