//go:build linux

package build

import (
	"archive/zip"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func (l *ledger) logHas(lines ...string) {
	l.Helper()
	for _, line := range lines {
		if !strings.Contains(l.lastLog(), line+"\n") {
			l.Errorf("the output lacks %q:\n%s", line, l.lastLog())
		}
	}
}

// checkGradle takes a project with the build cache and the configuration cache through a day's work,
// on the user's one daemon.
func checkGradle(l *ledger) {
	l.edit(feesSource, "cents / 5", "cents / 4")
	l.build("test", "--continue")
	l.edit(feesSource, "cents / 4", "cents / 5")
	l.build("test", "--continue") // compiles core alone
	same(l, "Busy with an idle daemon", Busy(l.Root), false)
	classes := l.failed()
	l.rerun(classes, accountTraces)
	l.logHas(":core:compileJava SKIPPED", ":app:compileJava SKIPPED", ":app:compileTestJava SKIPPED")
	passing := []Class{{Name: "ledger.core.FeesTest", Run: runAt(l, l.path("core/build/test-results/test/TEST-ledger.core.FeesTest.xml"))}}
	for range 2 {
		l.rerun(passing, map[string]string{"isFreeForNothing": "passed fee[8]"})
	}
	if out := l.build("test", "--continue"); !strings.Contains(out, ":core:test UP-TO-DATE") {
		l.Errorf("after our runs, the user's build has more to do:\n%s", out)
	}

	for range 2 { // the second time from the configuration cache
		code, output, traces := l.command("gradle", "test", "--continue")
		same(l, "the exit code", code, 1)
		same(l, "traces of the user's run:\n"+output, l.traced(traces), allTraces)
		check(l, os.RemoveAll(traces))
	}

	l.edit(feesSource, "cents / 5", "cents / fifth")
	outcome, err := l.RerunReports(l.Context(), "", classes, 0, ignoreReports)
	mentions(l, err, "do not compile: core/src/main/java/ledger/core/Fees.java:8: error")
	l.cannotFindFifth(outcome)
	l.cannotFindFifth(l.outcomeOf("gradle", "test"))
	l.edit(feesSource, "cents / fifth;", "cents / 50;")
	fixed := maps.Clone(accountTraces)
	fixed["chargesFee"] = "passed fee[8]"
	l.rerun(classes, fixed)
	l.edit(feesSource, "cents / 50", "cents / 5")
}

func TestGradleGroovy(t *testing.T) {
	l := newLedger(t, "groovy")
	checkGradle(l)

	l.build("integrationTest")
	l.rerun([]Class{{Name: "ledger.app.AccountIT", Run: runAt(t, l.path("app/build/test-results/integrationTest/TEST-ledger.app.AccountIT.xml"))}}, integrationTraces)
	if err := errorOf(l.RerunReports(t.Context(), "", []Class{{Name: "ledger.GoneTest"}}, 0, ignoreReports)); !errors.Is(err, ErrNoTests) {
		t.Errorf("a class that is gone gives %v", err)
	}
	l.cancelHanging()
	l.killHanging()
	l.checkAggregateAndCrash()

	l.edit("build.gradle", "mavenLocal()", "mavenLocal(); maven { url = '"+repository(t)+"' }")
	l.harmless(func() {
		same(t, "the jar", filepath.Base(must(l.Fetch(t.Context(), "example", "tiny", "1"))), "tiny-1.jar")
	})
	l.edit("build.gradle", "5.14.4", "0.0.1")
	mentions(t, errorOf(l.RerunReports(t.Context(), "", l.failed(), 0, ignoreReports)), "junit-jupiter:0.0.1", "run your own build once")
}

func TestGradleKotlinWithNoDaemon(t *testing.T) {
	l := newLedger(t, "kotlin")
	l.edit("gradle.properties", "org.gradle.caching", "org.gradle.isolated-projects=true\norg.gradle.unsafe.isolated-projects=true\norg.gradle.caching")
	write(t, l.Root, "app/build/test-results/test/TEST-ledger.GoneTest.xml", `<testsuite><testcase classname="ledger.GoneTest" name="old"/></testsuite>`)
	option, out := l.tracer()
	check(t, errorOf(l.RunAll(t.Context(), option)))
	same(t, "traces", l.traced(out), allTraces)
	same(t, "tests in the reports", len(l.tests()), len(allTraces))
	same(t, "processes", l.pids(), nil)
}

func TestGradleVersions(t *testing.T) {
	testenv.Slow(t)
	for _, c := range [][3]string{{"gradle-7", "jdk-8", "groovy"}, {"gradle-7", "jdk-17", "kotlin"}, {"gradle-9", "jdk-25", "kotlin"}} {
		t.Run(strings.Join(c[:], " "), func(t *testing.T) {
			l := newLedger(t, c[2])
			_, err := tracerJar() // with the machine's own JDK
			check(t, err)
			useJDK(t, c[1])
			bin := t.TempDir()
			write(t, bin, "gradle", "#!/bin/sh\nexec '"+testenv.Tool(t, c[0])+"/bin/gradle' --offline \"$@\"\n")
			t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
			checkGradle(l)
		})
	}
}

func TestGradleProcesses(t *testing.T) {
	testenv.Slow(t)
	l := newLedger(t, "groovy")
	l.killHanging() // with a daemon of ours
	write(t, l.Root, "test.sh", "#!/bin/sh\ngradle test --continue --no-build-cache\n")
	_, _, traces := l.command("./test.sh")
	same(t, "a script's traces", l.traced(traces), allTraces)

	// The daemon that the script started must not hand the tracer on.
	check(t, os.RemoveAll(traces))
	if out := l.build("test"); !strings.Contains(out, "4 tests completed, 2 failed") {
		t.Errorf("the next build:\n%s", out)
	}
	l.rerunBesideUser(l.failed(), ":app:test", "--tests", "*WaitTest")
}

func TestGradleWrapper(t *testing.T) {
	testenv.Slow(t)
	l := newLedger(t, "groovy")
	dir := t.TempDir()
	zipDistribution(t, filepath.Dir(filepath.Dir(resolved(filepath.Join(testenv.Tool(t, "gradle-9"), "bin", "gradle")))), filepath.Join(dir, "gradle-9.3.1-bin.zip"))
	l.build("wrapper", "--gradle-distribution-url", "file://"+dir+"/gradle-9.3.1-bin.zip", "test", "--continue", "--no-daemon")
	l.edit("gradle/wrapper/gradle-wrapper.properties", "distributionBase=GRADLE_USER_HOME", "distributionBase=PROJECT")
	l.edit("gradle/wrapper/gradle-wrapper.properties", "zipStoreBase=GRADLE_USER_HOME", "zipStoreBase=PROJECT")
	eventually(t, "the build's single-use daemon is gone", func() bool { return len(l.pids()) == 0 })
	t.Setenv("PATH", "/usr/bin:/bin")
	l.Args = []string{"--offline"}
	l.rerun(l.failed(), accountTraces)
	if !strings.Contains(l.lastLog(), "gradle-9.3.1-bin.zip") {
		t.Errorf("the wrapper did not run:\n%s", l.lastLog())
	}
}

func zipDistribution(t *testing.T, home, path string) {
	file := must(os.Create(path))
	defer file.Close()
	archive := zip.NewWriter(file)
	check(t, fs.WalkDir(os.DirFS(home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil {
			header := &zip.FileHeader{Name: filepath.Join("gradle", name)}
			if entry.IsDir() {
				header.Name += "/"
			}
			_, err = must(archive.CreateHeader(header)).Write([]byte(readText(home, name)))
		}
		return err
	}))
	check(t, archive.Close())
}

// checkAggregateAndCrash imitates Android, whose test task only depends on those that run tests.
func (l *ledger) checkAggregateAndCrash() {
	script := readText(l.path("build.gradle"))
	defer write(l, l.Root, "build.gradle", script)
	write(l, l.Root, "build.gradle", script+`
def app = project(':app')
def variant = app.tasks.register('testDebugUnitTest', Test) {
    testClassesDirs = app.sourceSets.test.output.classesDirs
    classpath = app.sourceSets.test.runtimeClasspath
}
app.test.enabled = false
tasks.register('test') { dependsOn variant }
`, exitSource, exitTest)
	defer os.Remove(l.path(exitSource))
	outcome, err := l.RerunReports(l.Context(), "", []Class{{Name: "ledger.app.ExitTest"}}, 0, ignoreReports)
	if err != nil || outcome.Crash == nil || !strings.Contains(outcome.Crash.Text, "exit value 3") {
		l.Errorf("a test that exits gives %+v, %v:\n%s", outcome.Crash, err, l.lastLog())
	}

	l.edit("build.gradle", "def app =", "def app = nonsense()\n")
	outcome, _ = l.RerunReports(l.Context(), "", []Class{{Name: "ledger.app.ExitTest"}}, 0, ignoreReports)
	if outcome.Failure == nil || !strings.HasPrefix(outcome.Failure.Cause, "build.gradle:17: ") {
		l.Errorf("a broken build file gives %+v", outcome.Failure)
	}
}
