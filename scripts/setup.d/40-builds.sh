# shellcheck shell=bash
# The plugins and libraries of the Maven and Gradle builds that re-runs are tested on.
[[ -n ${AGENTFL_SLOW_TESTS:-} ]] && conda_tool gradle-7 --no-deps gradle=7.4.2

data=localizer/internal/build/testdata
installed=$HOME/.m2/.agentfl-builds
cmp -s "$data/maven/pom.xml" "$installed" && exit 0
echo "Fetching the plugins of the test builds"
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R "$data/ledger/." "$data/maven/." "$copy"
export MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
fetch() { mvn --batch-mode --quiet --file "$copy/pom.xml" --projects core "$@"; }
fetch -Pfailsafe,jacoco,rewrite,gradle verify
fetch -Dsurefire.version=2.22.2 test
cp "$data/maven/pom.xml" "$installed"
