//go:build linux

package build

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func TestMavenSetups(t *testing.T) {
	const (
		argLine = "<argLine>-Dledger.currency=euro</argLine>"
		oneFork = "<forkCount>1</forkCount>"
		noFork  = "<forkCount>0</forkCount><systemPropertyVariables><ledger.currency>euro</ledger.currency></systemPropertyVariables>"
		late    = "<argLine>@{argLine} -Dledger.currency=euro</argLine>"
	)
	for _, c := range []struct {
		name, jdk, overlay string
		edits, args        []string
		slow               bool
	}{
		{
			name: "Surefire 2.22, JDK 8, JaCoCo, two forks", jdk: "jdk-8", args: []string{"-Pjacoco"},
			edits: []string{"<surefire.version>3.5.4", "<surefire.version>2.22.2", argLine, late, oneFork, "<forkCount>2</forkCount>"},
		},
		{
			name: "module-info, JDK 25, failures never ignored", jdk: "jdk-25", overlay: "modular",
			edits: []string{"source>8", "source>17", "target>8", "target>17", oneFork, "<testFailureIgnore>false</testFailureIgnore>"},
		},
		{name: "no fork", jdk: "jdk-17", edits: []string{oneFork, noFork}},
		{name: "no fork, Surefire 2.22, JDK 8", jdk: "jdk-8", slow: true, args: []string{"-Dsurefire.version=2.22.2"}, edits: []string{oneFork, noFork}},
		{name: "JaCoCo, JDK 25, fresh forks", jdk: "jdk-25", slow: true, args: []string{"-Pjacoco"}, edits: []string{argLine, late, oneFork, "<forkCount>2</forkCount><reuseForks>false</reuseForks>"}},
		{name: "quiet, parallel modules", jdk: "jdk-17", slow: true, args: []string{"-q", "-T2", "-pl", "core,app"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.slow {
				testenv.Slow(t)
			}
			overlays := []string{"maven"}
			if c.overlay != "" {
				overlays = append(overlays, c.overlay)
			}
			l := newLedger(t, overlays...)
			_, err := tracerJar() // with the machine's own JDK
			check(t, err)
			useJDK(t, c.jdk)
			for i := 0; i < len(c.edits); i += 2 {
				l.edit("pom.xml", c.edits[i], c.edits[i+1])
			}
			l.Args = c.args
			code, output, traces := l.command(append([]string{"mvn", "test"}, c.args...)...)
			if code != 1 || len(l.failed()) != 2 {
				t.Fatalf("the user's run gave %d:\n%s", code, output)
			}
			same(t, "traces of the user's run", l.traced(traces), allTraces)
			reports := l.rerun(l.failed(), accountTraces)
			if !strings.Contains(reports, "Fees.share(Fees.java:12)") {
				t.Errorf("the re-run's stack trace is trimmed:\n%s", reports)
			}
			if log := l.lastLog(); c.overlay == "" && strings.Contains(log, "Compiling") {
				t.Errorf("unchanged sources were compiled again:\n%s", log)
			}
		})
	}
}

func useJDK(t *testing.T, name string) {
	home := testenv.Tool(t, name)
	if holds(home, "lib/jvm/bin") {
		home = filepath.Join(home, "lib", "jvm")
	}
	t.Setenv("JAVA_HOME", home)
}

func TestMavenFromNothingToFixed(t *testing.T) {
	l := newLedger(t, "maven")
	l.Args = []string{"-Prewrite"}
	write(t, l.Root, ".mvn/wrapper/maven-wrapper.properties", "", "mvnw", "#!/bin/sh\necho through the wrapper\nexec mvn \"$@\"\n")
	check(t, os.Chmod(l.path("mvnw"), 0o644))

	option, out := l.tracer()
	before := snapshot(l.Root)
	check(t, errorOf(l.RunAll(t.Context(), option)))
	same(t, "traces", l.traced(out), allTraces)
	for path, state := range snapshot(l.Root) {
		if state != before[path] && state[0] != 'd' && !isReport(filepath.Base(path)) {
			t.Errorf("RunAll wrote %s", path)
		}
	}
	for _, want := range []string{"through the wrapper", "spotless", "copy-resources (stamp)"} {
		if !strings.Contains(l.lastLog(), want) {
			t.Errorf("the output lacks %q:\n%s", want, l.lastLog())
		}
	}

	// The pom skips tests unless told otherwise, and the list of classes is longer than any command line.
	l.edit("pom.xml", "<properties>", "<properties><skipTests>true</skipTests>")
	l.edit(feesSource, "cents / 5", "cents / 50")
	classes := l.failed()
	for i := range 700 {
		classes = append(classes, Class{Name: fmt.Sprintf("ledger.%s.Gone%dTest", strings.Repeat("x", 90), i), Run: classes[0].Run})
	}
	fixed := maps.Clone(accountTraces)
	fixed["chargesFee"] = "passed fee[8]"
	l.rerun(classes, fixed)
}

func TestFailsafe(t *testing.T) {
	l := newLedger(t, "maven")
	l.Args = []string{"-Pfailsafe"}
	_, _, traces := l.command("mvn", "verify", "-Pfailsafe", "-Dtest=FeesTest", "-Dsurefire.failIfNoSpecifiedTests=false")
	same(t, "the user's run", l.traced(traces)["chargesLargeFee"], "failed fee[8]")
	classes := l.failed()
	if len(classes) != 1 || !classes[0].Integration() {
		t.Fatalf("failed classes: %v", classes)
	}
	l.rerun(classes, integrationTraces)
}

func TestMavenProcesses(t *testing.T) {
	l := newLedger(t, "maven")
	write(t, l.Root, "test.sh", "#!/bin/sh\nmvn test\nexit 7\n")
	code, _, traces := l.command("./test.sh")
	same(t, "a script's exit code", code, 7)
	same(t, "a script's traces", l.traced(traces), allTraces)

	l.cancelHanging()
	l.killHanging()
	l.rerunBesideUser(l.failed(), "test", "-Dtest=WaitTest", "-Dsurefire.failIfNoSpecifiedTests=false")
}

func TestTwoRerunsAtOnce(t *testing.T) {
	testenv.Slow(t)
	l := newLedger(t, "maven")
	l.harmless(func() {
		var group sync.WaitGroup
		for range 2 {
			group.Go(func() {
				out, _ := inRole("rerun", l.Root).CombinedOutput()
				same(t, "a re-run's error", string(out), "<nil>\n")
			})
		}
		group.Wait()
	})
	if strings.Contains(l.lastLog(), "Compiling") {
		t.Errorf("the second did not use what the first compiled:\n%s", l.lastLog())
	}
}

// The workspace is one module, whose parent pom lies above it.
func TestMavenModuleAsWorkspace(t *testing.T) {
	testenv.Slow(t)
	l := newLedger(t, "maven")
	l.harmless(func() {
		check(t, errorOf(must(Detect(l.path("core"))).RerunReports(t.Context(), "", []Class{{Name: "ledger.core.FeesTest"}}, 0, ignoreReports)))
	})
}

func TestMavenFailures(t *testing.T) {
	for _, c := range []struct {
		name, file, old, new, class, option string
		want                                []string
		slow                                bool
	}{
		{name: "compile error", file: feesSource, old: "cents / 5", new: "cents /", want: []string{"do not compile: core/src/main/java/ledger/core/Fees.java:[8,", "fix that"}},
		{name: "missing dependency", file: "pom.xml", old: "5.14.4", new: "0.0.1", want: []string{"junit-jupiter:jar:0.0.1", "run your own build once"}},
		{name: "no such class", class: "ledger.core.GoneTest", want: []string{"ran no test of ledger.core.GoneTest", "clean build"}},
		{name: "broken pom", file: "core/pom.xml", old: "</project>", slow: true, want: []string{"Non-readable POM core/pom.xml"}},
		{name: "skipped for good", file: "pom.xml", old: "<forkCount>1</forkCount>", new: "<skip>true</skip>", slow: true, want: []string{"the build skips tests", "profile"}},
		{name: "JVM does not start", option: "-XX:+NoSuchFlag", slow: true, want: []string{"the test JVM did not start", "NoSuchFlag"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.slow {
				testenv.Slow(t)
			}
			l := newLedger(t, "maven")
			if c.file != "" {
				l.edit(c.file, c.old, c.new)
			}
			class := Class{Name: "ledger.core.FeesTest", Run: runAt(t, l.path("core/target/surefire-reports/TEST-x.xml"))}
			if c.class != "" {
				class.Name = c.class
			}
			l.harmless(func() {
				outcome, err := l.RerunReports(t.Context(), c.option, []Class{class}, 0, ignoreReports)
				_, failed := errors.AsType[*Failure](err)
				inProject := c.name == "compile error" || c.name == "broken pom"
				same(t, "a Failure, in the outcome too, and a crash", []bool{failed, outcome.Failure != nil, outcome.Crash != nil}, []bool{inProject, inProject, false})
				mentions(t, err, c.want...)
				same(t, "is ErrNoTests", errors.Is(err, ErrNoTests), strings.Contains(err.Error(), "ran no test"))
			})
		})
	}
}

func TestMissingTools(t *testing.T) {
	l := newLedger(t, "maven")
	tool, err := l.ToolVersion(t.Context())
	if err != nil || !strings.Contains(tool, ".") {
		t.Errorf("ToolVersion = %q, %v", tool, err)
	}
	t.Setenv("JAVA_HOME", t.TempDir())
	_, err = JDKVersion(t.Context())
	mentions(t, err, "JAVA_HOME", "JDK")
	mentions(t, errorOf(l.RunAll(t.Context(), "")), "JAVA_HOME", "JDK")
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", t.TempDir())
	mentions(t, errorOf(l.RunAll(t.Context(), "")), "install a JDK")
	useJDK(t, "jdk-17")
	mentions(t, errorOf(l.RunAll(t.Context(), "")), "mvn is not on PATH", "install Maven")

	t.Setenv("MAVEN_USER_HOME", t.TempDir())
	write(t, os.Getenv("MAVEN_USER_HOME"), "wrapper/dists/apache-maven-3.9.9/3477a4f1/bin/mvn", "")
	write(t, l.Root, "mvnw", "#!/bin/sh\n: >'"+l.path("ran")+"'\n", ".mvn/wrapper/maven-wrapper.properties",
		"distributionUrl=file:/maven/apache-maven/3.9.9/apache-maven-3.9.9-bin.zip\n")
	l.harmless(func() {
		tool, err := l.ToolVersion(t.Context())
		check(t, err)
		jdk, err := JDKVersion(t.Context())
		check(t, err)
		same(t, "versions", tool+" "+jdk[:3], "3.9.9 (wrapper) 17.")
	})
}

// repository returns a Maven repository that holds example:tiny:1, and what Maven 3.8 adds to every extension.
func repository(t *testing.T) string {
	const emptyJar = "PK\x05\x06\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	dir := t.TempDir()
	for _, a := range [][3]string{{"example", "tiny", "1"}, {"org.codehaus.plexus", "plexus-utils", "1.1"}} {
		write(t, dir, artifactPath("", a[0], a[1], a[2], "jar"), emptyJar, artifactPath("", a[0], a[1], a[2], "pom"), fmt.Sprintf(
			"<project><modelVersion>4.0.0</modelVersion><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></project>", a[0], a[1], a[2]))
	}
	return dir
}

func TestMavenFetch(t *testing.T) {
	l := newLedger(t, "maven")
	local := t.TempDir()
	l.Args = []string{"-Dmaven.repo.local=" + local, "-Daether.offline.protocols=file", "-pl", "core"}
	l.edit("pom.xml", "<build>", "<repositories><repository><id>own</id><url>file://"+repository(t)+"</url></repository></repositories><build>")
	want := filepath.Join(local, "example/tiny/1/tiny-1.jar")
	l.harmless(func() {
		same(t, "the jar", must(l.Fetch(t.Context(), "example", "tiny", "1")), want)
		_, err := l.Fetch(t.Context(), "example", "absent", "1")
		mentions(t, err, "cannot download example:absent:1")
	})
	t.Setenv("PATH", "")
	same(t, "the jar, with no Maven", must(l.Fetch(t.Context(), "example", "tiny", "1")), want)
}
