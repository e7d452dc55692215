//go:build linux

package build

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestOwnerOfReport(t *testing.T) {
	const (
		aggregator = "<project><modules><module>a</module></modules></project>"
		surefire   = "target/surefire-reports/TEST-A.xml"
		gradle     = "build/test-results/test/TEST-A.xml"
	)
	for _, c := range []struct {
		files        []string
		report, want string
	}{
		{[]string{"pom.xml", aggregator, "a/pom.xml", ""}, "a/" + surefire, "Maven ."},
		{[]string{"pom.xml", aggregator, "samples/b/pom.xml", ""}, "samples/b/" + surefire, "Maven samples/b"},
		{[]string{"api/pom.xml", "", "apps/web/build.gradle.kts", ""}, "apps/web/" + gradle, "Gradle apps/web"},
		{[]string{"settings.gradle", "", "a/build.gradle", ""}, "a/" + gradle, "Gradle ."},
		{[]string{"settings.gradle", "", "a/settings.gradle", ""}, "a/" + gradle, "Gradle a"},
		{[]string{"pom.xml", "", "build.gradle", ""}, gradle, "Gradle ."},
		{[]string{"pom.xml", "", "build.gradle", "", ".gradle/x", ""}, "../TEST-A.xml", "Gradle ."},
		{[]string{"build.gradle", ""}, "downloads/TEST-A.xml", "Gradle ."},
	} {
		root := tree(t, c.files...)
		u := must(Detect(root)).owner(runAt(t, filepath.Join(root, c.report)))
		same(t, fmt.Sprint(c.files), fmt.Sprint(u.tool, " ", relativePath(root, u.dir)), c.want)
	}
	if _, err := Detect(tree(t, "src/test/resources/pom.xml", "")); !errors.Is(err, ErrNoBuild) {
		t.Errorf("Detect with no build gives %v", err)
	}
}

func TestTopLevel(t *testing.T) {
	for name, want := range map[string]string{"a.B": "a.B", "a.B$C$D": "a.B", "a.$B$C": "a.$B", "B$1": "B", "": "", "a.": "a."} {
		same(t, name, topLevel(name), want)
	}
}

func TestNamesThatAreNoClasses(t *testing.T) {
	p := must(Detect(tree(t, "pom.xml", "")))
	t.Setenv("PATH", "")
	if err := errorOf(p.RerunReports(t.Context(), "", []Class{{Name: "a & b"}, {Name: "*"}, {Name: "-X"}, {Name: ""}}, 0, ignoreReports)); !errors.Is(err, ErrNoTests) {
		t.Errorf("got %v, want ErrNoTests without a build", err)
	}
}

func TestNoForkInAnInstalledParent(t *testing.T) {
	root := tree(t, "pom.xml", "<project><parent><groupId>g.h</groupId><artifactId>p</artifactId><version>1</version><relativePath/></parent></project>",
		"m2/g/h/p/1/p-1.pom", "<project><properties><surefire.forkCount>0</surefire.forkCount></properties></project>")
	for arg, want := range map[string]bool{"-Dmaven.repo.local=" + root + "/m2": true, "-DforkCount=0": true, "-DforkCount=0.5C": false} {
		same(t, arg, readReactor(root).mayNotFork([]string{arg}), want)
	}
}

func TestIsBuild(t *testing.T) {
	const (
		maven  = "/jdk/bin/java -cp boot.jar org.codehaus.plexus.classworlds.launcher.Launcher "
		gradle = "java -Dorg.gradle.appname=gradlew -jar gradle-wrapper.jar "
	)
	for line, want := range map[string]bool{
		maven + "clean test": true, maven + "verify -Dx=a:run": true, gradle + ":app:test": true, "mvnd test": true,
		maven + "spring-boot:run": false, maven + "compile quarkus:dev": false, maven + "exec:java": false,
		gradle + ":app:bootRun": false, gradle + "test --continuous": false, gradle + "-t test": false,
		"java -cp gradle.jar org.gradle.launcher.daemon.bootstrap.GradleDaemon 9.3.1":    false,
		"java -jar org.eclipse.equinox.launcher.jar -data /work/maven":                   false,
		"grep org.codehaus.plexus.classworlds.launcher.Launcher -Dorg.gradle.appname=gr": false,
	} {
		same(t, line, isBuild(strings.Fields(line)), want)
	}
	same(t, "-f", projectDir("/a", strings.Fields(maven+"-f b/pom.xml test")), "/a/b")
	same(t, "--project-dir", projectDir("/a", strings.Fields(gradle+"--project-dir=/c test")), "/c")
}

func TestHold(t *testing.T) {
	root := tree(t)
	first, second := must(Hold(root)), must(Hold(root))
	first()
	same(t, "Busy with one of two holds left", Busy(root), true)
	second()
	same(t, "Busy with none", Busy(root), false)

	holder := inRole("hold", root)
	defer must(holder.StdinPipe()).Close()
	check(t, holder.Start())
	eventually(t, "another process holds the root", func() bool { return Busy(root) })
	check(t, holder.Process.Kill())
	_ = holder.Wait()
	same(t, "Busy after the holder was killed", Busy(root), false)
}

func BenchmarkBusy(b *testing.B) {
	root := b.TempDir()
	b.Setenv("AGENTFL_CACHE_DIR", b.TempDir())
	for b.Loop() {
		Busy(root)
	}
}
