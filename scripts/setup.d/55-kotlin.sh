# shellcheck shell=bash
# Kotlin's compiler and test frameworks. The built project stays in $AGENTFL_TOOLS/parcels, for tests
# that only need its classes.
data=e2e/testdata/parcels
dir=$AGENTFL_TOOLS/parcels
export MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

if [[ -n ${AGENTFL_SLOW_TESTS:-} ]] && ! cmp -s "$data.gradle" "$AGENTFL_TOOLS/parcels.gradle"; then
  echo "Fetching Kotlin's plugin for Gradle"
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  cp -R "$data/src" "$copy"
  cp "$data.gradle" "$copy/build.gradle"
  "$AGENTFL_TOOLS/gradle-9/bin/gradle" --quiet --no-daemon --project-dir "$copy" -Pkotlin.compiler.execution.strategy=in-process test
  cp "$data.gradle" "$AGENTFL_TOOLS"
fi

needs=$(find "$data" -type f -not -path '*/target/*' | sort | xargs cat | cksum)
[[ $(cat "$dir/.installed" 2>/dev/null) == "$needs" ]] && tr : '\n' <"$dir/classpath" | xargs ls >/dev/null 2>&1 && exit 0
echo "Fetching Kotlin and its test frameworks"
rm -rf "$dir"
cp -R "$data" "$dir"
cp -R "$dir/src/frameworks/." "$dir/src/test"
rm -r "$dir/src/frameworks"
# With and without the frameworks, Maven picks different versions of some libraries.
for project in "$data" "$dir"; do
  goals=(org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath "-Dmdep.outputFile=$dir/classpath")
  [[ $project == "$data" ]] || goals+=(test -Dtest=LabelsTest)
  mvn --batch-mode --quiet --file "$project/pom.xml" "${goals[@]}"
done
echo "$needs" >"$dir/.installed"
