# shellcheck shell=bash
# The test frameworks that the tracer is tested on. Each line of builds.txt becomes a folder of
# $AGENTFL_TOOLS/tracer, with a pom that works offline and the class path of its libraries.
list=localizer/internal/trace/testdata/builds.txt
dir=$AGENTFL_TOOLS/tracer
modules=
while read -r name surefire libraries; do
  [[ -z $name || $name == "#"* ]] && continue
  if [[ -f $dir/$name/.installed && $(<"$dir/$name/.installed") == "$surefire $libraries" ]] &&
    tr : '\n' <"$dir/$name/classpath" | xargs ls >/dev/null 2>&1; then
    continue
  fi
  mkdir -p "$dir/$name/src/test/java"
  echo "$surefire $libraries" >"$dir/$name/.installing"
  dependencies=
  for library in $libraries; do
    IFS=: read -r group artifact version classifier <<<"$library"
    dependencies+="<dependency><groupId>$group</groupId><artifactId>$artifact</artifactId><version>$version</version>"
    dependencies+="<classifier>$classifier</classifier><scope>test</scope></dependency>"
  done
  # Surefire fetches its provider only when there is a class to run.
  [[ $surefire == - ]] && surefire=3.5.4 || echo "class EmptyTest {}" >"$dir/$name/src/test/java/EmptyTest.java"
  cat >"$dir/$name/pom.xml" <<POM
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>$name</artifactId><version>1</version>
  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>$dependencies</dependencies>
  <build><plugins>
    <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.0</version></plugin>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>$surefire</version><configuration></configuration></plugin>
  </plugins></build>
</project>
POM
  modules+="<module>$name</module>"
done <"$list"
[[ -n $modules ]] || exit 0
echo "Fetching the tracer's test libraries"
cat >"$dir/pom.xml" <<POM
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>all</artifactId><version>1</version><packaging>pom</packaging>
  <modules>$modules</modules>
</project>
POM
MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" mvn --batch-mode --quiet --threads 4 --file "$dir/pom.xml" \
  org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath -Dmdep.outputFile=classpath test
rm -rf "$dir"/*/src "$dir"/*/target
for mark in "$dir"/*/.installing; do
  mv "$mark" "${mark%/*}/.installed"
done
