package main

import (
	"os"
	"strings"
	"testing"
)

func TestAQuietRunShowsOutputOnlyWhereTheResultDoesNotExplain(t *testing.T) {
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("target/surefire-reports", 0o755); err != nil {
		t.Fatal(err)
	}
	const report = `<testsuite><testcase classname="A" name="b"><failure message="no"/></testcase></testsuite>`
	failed := cli(t, "run", "--quiet", "--", "sh", "-c", "echo chatter; echo '"+report+"' >target/surefire-reports/TEST-A.xml; exit 1")
	if failed.expect(t, 1, "1 of 1 test failed"); strings.Contains(failed.stdout+failed.stderr, "chatter") {
		t.Errorf("the output shows:\n%s%s", failed.stdout, failed.stderr)
	}
	broken := cli(t, "run", "-q", "--", "sh", "-c", "seq 1000; echo no such profile; exit 4").expect(t, 4, "no such profile")
	if strings.Contains(broken.stderr, "\n  900\n") {
		t.Errorf("more than the end of the output shows:\n%s", broken.stderr)
	}
}
