# shellcheck shell=bash
# The plugins and libraries of the Maven and Gradle builds that re-runs are tested on.
[[ -n ${AGENTFL_SLOW_TESTS:-} ]] && conda_tool gradle-7 --no-deps gradle=7.4.2

data=localizer/internal/build/testdata
installed=$HOME/.m2/.agentfl-builds
maven4=4.0.0-rc-5
poms() { cat "$data/maven/pom.xml" "$data/testng/pom.xml"; }
poms | cmp -s - "$installed" && [[ -d $AGENTFL_TOOLS/maven-4/apache-maven-$maven4 ]] && exit 0
echo "Fetching the plugins of the test builds"
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R "$data/ledger/." "$data/maven/." "$data/testng" "$copy"
export MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
fetch() { mvn --batch-mode --quiet --file "$copy/pom.xml" --projects core "$@"; }
fetch -Pfailsafe,jacoco,rewrite,gradle verify
fetch -Dsurefire.version=2.22.2 test
# Maven 4 itself only ever runs offline, since by default it asks more hosts than Central.
mvn --batch-mode --quiet --file "$copy/testng/pom.xml" test org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
  -Dartifact="org.apache.maven:apache-maven:$maven4:tar.gz:bin" -DoutputDirectory="$copy"
rm -rf "$AGENTFL_TOOLS/maven-4"
mkdir -p "$AGENTFL_TOOLS/maven-4"
tar -xzf "$copy/apache-maven-$maven4-bin.tar.gz" -C "$AGENTFL_TOOLS/maven-4"
poms >"$installed"
