//go:build linux

package build

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

var running = regexp.MustCompile(`--- \S+ \((\S+)\)|Running (ledger\.\S+)`)

// ran lists the classes of the last run, each behind its execution.
func (l *ledger) ran() (classes []string) {
	execution := ""
	for _, match := range running.FindAllStringSubmatch(l.lastLog(), -1) {
		if match[1] != "" {
			execution = match[1]
		} else if !strings.Contains(match[2], "$") {
			classes = append(classes, execution+" "+match[2])
		}
	}
	return classes
}

func TestMavenKeepsThePomsChoiceOfTests(t *testing.T) {
	for _, version := range []string{"3.5.4", "2.22.2"} {
		t.Run(version, func(t *testing.T) {
			if version != "3.5.4" {
				testenv.Slow(t)
			}
			l := newLedger(t, "maven")
			l.Args = []string{"-Dsurefire.version=" + version}
			l.edit("app/pom.xml", "</project>", `<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><executions>
				<execution><id>default-test</id><configuration><excludes><exclude>**/WaitTest.java</exclude></excludes></configuration></execution>
				<execution><id>slow</id><goals><goal>test</goal></goals><configuration><includes><include>**/Wait*.java</include></includes></configuration></execution>
				</executions></plugin></plugins></build></project>`)
			classes := []Class{{Name: "ledger.app.AccountTest"}, {Name: "ledger.app.WaitTest"}, {Name: "ledger.app.AccountIT"}}
			var reports string
			check(t, errorOf(l.RerunReports(t.Context(), "", classes, 0, func(paths []string) {
				for _, path := range paths {
					reports += readText(path)
				}
			})))
			same(t, "what ran", l.ran(), []string{"default-test ledger.app.AccountTest", "slow ledger.app.WaitTest"})
			same(t, "the nested test ran", strings.Contains(reports, "splitsAmongNobody"), true)

			// The user's own -Dtest passes over the pom, and so does its re-run.
			report := l.path("app/target/surefire-reports/TEST-ledger.app.AccountIT.xml")
			write(t, report, "", `<testsuite><properties><property name="test" value="AccountIT"/></properties><testcase name="a"/></testsuite>`)
			chosen := must(mirrorOf(t, l.Root).choose(surefire, []Class{{Name: "ledger.app.AccountIT", Run: runAt(t, report)}}, nil))
			same(t, "the argument", chosen, []string{"-Dtest=ledger/app/AccountIT,ledger/app/AccountIT$*"})
		})
	}
}

func TestMavenKeepsTheSuiteFile(t *testing.T) {
	testenv.Isolate(t)
	p := must(Detect(testenv.Project(t, "testdata/testng")))
	var report string
	check(t, errorOf(p.RerunReports(t.Context(), "", []Class{{Name: "rates.RegionCheck"}}, 0, func(paths []string) {
		for _, path := range paths {
			report += readText(path)
		}
	})))
	if !strings.Contains(report, "hasTheSuitesParameter") || strings.Contains(report, "<failure") {
		t.Errorf("the test did not pass:\n%s", report)
	}
}

func TestMaven4FindsSubprojects(t *testing.T) {
	l := newLedger(t, "maven")
	homes := must(filepath.Glob(filepath.Join(testenv.Tool(t, "maven-4"), "*")))
	bin := t.TempDir()
	write(t, bin, "mvn", "#!/bin/sh\nexec '"+homes[0]+"/bin/mvn' --offline \"$@\"\n")
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	l.edit("pom.xml", "<modules>\n    <module>core</module>\n    <module>app</module>\n  </modules>", "")
	l.edit("pom.xml", "<modelVersion>4.0.0</modelVersion>", "")
	l.edit("pom.xml", `POM/4.0.0"`, `POM/4.1.0" root="true"`)
	// A report stands in for the user's own build.
	write(t, l.Root, "app/target/surefire-reports/TEST-ledger.app.AccountTest.xml",
		`<testsuite><testcase classname="ledger.app.AccountTest" name="chargesFee"><failure/></testcase></testsuite>`)
	option, out := l.tracer()
	l.harmless(func() { check(t, errorOf(l.RerunReports(t.Context(), option, l.failed(), 0, ignoreReports))) })
	same(t, "the traces", len(must(trace.Read(t.Context(), out)).Traces), len(accountTraces))
}
