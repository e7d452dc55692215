package junit

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// counts are of all tests, and of the failed, flaky and skipped ones.
type counts [4]int

func count(tests []testrun.Test) counts {
	c := counts{len(tests)}
	for _, test := range tests {
		if test.Status != testrun.Passed {
			c[test.Status]++
		}
	}
	return c
}

// expected.tsv counts XML elements, and we count tests. These are the files where the two differ.
var publicExceptions = map[string]struct {
	want   counts
	reason string
}{
	"ant/error-outside-testcase.xml":           {counts{1, 1, 0, 0}, "a class that cannot be loaded is a failure"},
	"gradle/retries-as-repeated-testcases.xml": {counts{1, 0, 1, 0}, "two failures and a pass of one method are one flaky test"},
	"other/several-results-per-testcase.xml":   {counts{4, 2, 0, 1}, "a test has one status, and a failure outranks a skip"},
	"gradle/spock-cut-off.xml":                 {counts{2, 2, 0, 0}, "both tests are whole before the cut"},
	"testng/testng-results.xml":                {counts{2, 2, 0, 0}, "TestNG's results are read"},
	"open-test-reporting/events.xml":           {counts{1, 0, 0, 0}, "Open Test Reporting is read, and a container is no test"},
	"open-test-reporting/hierarchy.xml":        {counts{1, 0, 0, 0}, "Open Test Reporting is read, and a container is no test"},
}

func TestPublicReports(t *testing.T) {
	dir := testenv.Repo("..", "shared", "reports")
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Skipf("the public reports are not beside the repository: %v", err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		name := cells[0]
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(dir, name)
			report, err := read(t.Context(), path, origin{}, newPool())
			if name == "failsafe/failsafe-summary.xml" {
				if !errors.Is(err, ErrNotReport) {
					t.Fatalf("a summary lists no tests, but Read gave %v", err)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			exception, differs := publicExceptions[name]
			want := exception.want
			for i := 0; i < len(want) && !differs; i++ {
				if want[i], err = strconv.Atoi(cells[i+1]); err != nil {
					t.Fatal(err)
				}
			}
			if got := count(load(t, new(Loader), []string{path}).Tests); got != want {
				t.Errorf("got %v, want %v %s", got, want, exception.reason)
			}
			if cut := name == "gradle/spock-cut-off.xml"; report.Incomplete != cut || cut != (len(report.Warnings) > 0) {
				t.Errorf("incomplete: %t, warnings: %q", report.Incomplete, report.Warnings)
			}
			for _, test := range report.Tests {
				if f := test.Failure; f != nil && strings.Contains(f.Stack, "\tat ") && (f.Type == "" || len(f.Chain[0].Frames) == 0) {
					t.Errorf("%s has type %q and %d frames", test.Name, f.Type, len(f.Chain[0].Frames))
				}
			}
		})
	}
}
