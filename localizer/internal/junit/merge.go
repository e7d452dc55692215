package junit

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

const (
	// laterRun is how much newer than its neighbour a file must be to come from another run. Files
	// that were unpacked together are closer.
	laterRun = 2 * time.Second
	// laterFormat is the same for files of two formats, which one run writes at different moments.
	laterFormat = time.Minute
)

// merge joins reports, which are sorted by path, so that no test counts twice. It stops when ctx ends.
func merge(ctx context.Context, reports []*Report) []testrun.Test {
	byModule := map[string][]*Report{}
	for _, report := range reports {
		module := report.run.ModuleKey()
		byModule[module] = append(byModule[module], report)
	}
	var tests []testrun.Test
	for _, reports := range byModule {
		tests = append(tests, mergeModule(ctx, reports)...)
	}
	slices.SortStableFunc(tests, func(a, b testrun.Test) int {
		if ctx.Err() != nil {
			return 0
		}
		if a.Class != b.Class {
			return strings.Compare(a.Class, b.Class)
		}
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Run.Report, b.Run.Report))
	})
	return tests
}

func mergeModule(ctx context.Context, reports []*Report) []testrun.Test {
	type identity struct {
		class, name string
		// host tells apart the classes that ran tests of one class and name.
		host string
		// twin numbers the tests of one file that share class and name.
		twin int
	}
	formats := chooseFormats(reports)
	index := map[identity]int{}
	var tests []testrun.Test
	var from []*Report
	for _, report := range reports {
		twins := map[[2]string]int{}
		part := gradlePart(report)
		for _, test := range report.Tests {
			if ctx.Err() != nil {
				return nil
			}
			if formats[outerClass(test.Class)] != report.format {
				continue
			}
			key := [2]string{test.Class, test.Name}
			id := identity{test.Class, test.Name, cmp.Or(test.Host(), part), twins[key]}
			twins[key]++
			i, seen := index[id]
			if !seen {
				index[id] = len(tests)
				tests, from = append(tests, test), append(from, report)
			} else if replaces(test, report, tests[i], from[i]) {
				tests[i], from[i] = test, report
			}
		}
	}
	return tests
}

var numberedFile = regexp.MustCompile(`^TEST-.*-(\d+)\.xml$`)

// gradlePart returns the number that Gradle gives each file of a class that ran several times.
func gradlePart(report *Report) string {
	if match := numberedFile.FindStringSubmatch(filepath.Base(report.Path)); match != nil && report.run.Tool == testrun.Gradle && report.run.Task != "" {
		return match[1]
	}
	return ""
}

// severity orders the results of one test in shards: a shard that skipped it says the least.
var severity = [...]int{testrun.Skipped: 0, testrun.Passed: 1, testrun.Flaky: 2, testrun.Failed: 3}

// replaces decides between two results of one test. In one folder a later run wins; otherwise the
// worse result does, so that a failure on one shard is not hidden by a pass on another.
func replaces(test testrun.Test, report *Report, old testrun.Test, oldReport *Report) bool {
	newer := report.Modified.Sub(oldReport.Modified)
	if newer.Abs() > laterRun && filepath.Dir(report.Path) == filepath.Dir(oldReport.Path) && test.Status != testrun.Skipped && old.Status != testrun.Skipped {
		return newer > 0
	}
	return severity[test.Status] > severity[old.Status]
}

// chooseFormats picks one format for each class. Formats spell a test's name differently, so their
// tests cannot be matched one by one.
func chooseFormats(reports []*Report) map[string]format {
	var newest [formatTestNGCopy + 1]time.Time
	for _, report := range reports {
		if report.Modified.After(newest[report.format]) {
			newest[report.format] = report.Modified
		}
	}
	formats := map[string]format{}
	for _, report := range reports {
		// TestNG's copy lists an inherited test under another class, so it is of use only by itself.
		if report.format == formatTestNGCopy && slices.ContainsFunc(newest[:formatTestNGCopy], func(other time.Time) bool {
			return !other.IsZero() && report.Modified.Sub(other) <= laterFormat
		}) {
			continue
		}
		for _, test := range report.Tests {
			class := outerClass(test.Class)
			chosen, ok := formats[class]
			newer := newest[report.format].Sub(newest[chosen])
			if !ok || newer > laterFormat || newer >= -laterFormat && report.format < chosen {
				formats[class] = report.format
			}
		}
	}
	return formats
}

// outerClass drops nested classes and Surefire's "(suffix)".
func outerClass(class string) string {
	if i := strings.IndexAny(class, "$("); i > 0 {
		return class[:i]
	}
	return class
}
