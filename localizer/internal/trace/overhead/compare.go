package main

import (
	"context"
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// problem lists the first few items, and is nil if there are none.
func problem(what string, items []string) error {
	if len(items) == 0 {
		return nil
	}
	slices.Sort(items)
	return fmt.Errorf("%d %s:\n  %s", len(items), what, strings.Join(items[:min(20, len(items))], "\n  "))
}

// checkMatches wants for each executed test a trace with the same outcome.
func checkMatches(mode string, r *result, show bool) error {
	start := time.Now()
	matches, _ := r.traces.Match(context.Background(), r.tests) // It fails only if cancelled.
	missing := slices.Clone(r.traces.Warnings)
	executed, matched := 0, 0
	for i, test := range r.tests {
		if test.Status == testrun.Skipped {
			continue
		}
		executed++
		// JUnit makes up a test of its own for a class that has none.
		if t := matches[i]; t == nil || len(t.Runs) == 0 && !strings.HasPrefix(t.Class, "junit.") || (t.Outcome == trace.Failed) != (test.Status == testrun.Failed) {
			missing = append(missing, test.Class+" "+test.Name)
		} else {
			matched++
		}
	}
	if show {
		fmt.Printf("  %s: %d of %d executed tests have their trace (read in %.2f s, matched in %.2f s)\n",
			mode, matched, executed, r.reading.Seconds(), time.Since(start).Seconds())
	}
	return problem("tests without their trace, or warnings, in mode "+mode, missing)
}

// outcomes gives the statuses by name. Tests may share a name.
func outcomes(r *result) map[string]string {
	byName := map[string]string{}
	for _, test := range r.tests {
		byName[test.Class+" "+test.Name] += " " + test.Status.String()
	}
	return byName
}

// compareOutcomes wants each traced test to end as it does in one of the plain runs.
func compareOutcomes(results map[string][]*result) error {
	var plain []map[string]string
	for _, r := range results["plain"] {
		plain = append(plain, outcomes(r))
	}
	var changed []string
	for _, mode := range []string{"lines", "detail"} {
		for _, r := range results[mode] {
			traced := outcomes(r)
			names := maps.Clone(plain[0])
			maps.Copy(names, traced)
			for name := range names {
				if !slices.ContainsFunc(plain, func(p map[string]string) bool { return p[name] == traced[name] }) {
					changed = append(changed, fmt.Sprintf("%s: plain%s, %s%s", name, plain[0][name], mode, traced[name]))
				}
			}
		}
	}
	failed := slices.DeleteFunc(slices.Clone(results["plain"][0].tests), func(t testrun.Test) bool { return t.Status != testrun.Failed })
	fmt.Printf("  outcomes: %d changed by the tracer; %d tests fail without it\n", len(changed), len(failed))
	return problem("changed outcomes", changed)
}

// compareLines wants every line that JaCoCo saw run, in production and test code.
func (s *suite) compareLines(traces *trace.Set) error {
	theirs, err := s.jacocoLines()
	if err != nil {
		return err
	}
	ours, ofTests := map[string]bool{}, map[string]bool{}
	addLines(ours, traces.All, map[*int32]bool{})
	seen := map[*int32]bool{}
	for _, t := range traces.Traces {
		addLines(ofTests, t.Runs, seen)
	}
	var missing []string
	outside := 0
	for _, line := range theirs {
		if !ours[line] {
			missing = append(missing, line)
		} else if !ofTests[line] {
			outside++
		}
	}
	fmt.Printf("  lines: JaCoCo %d, of which the tracer lacks %d and has %d outside any test; the tracer %d\n",
		len(theirs), len(missing), outside, len(ours))
	if len(theirs) == 0 {
		return fmt.Errorf("no line is covered in %s", s.path("jacoco.xml"))
	}
	return problem("lines that only JaCoCo has", missing)
}

func addLines(lines map[string]bool, runs []trace.Run, seen map[*int32]bool) {
	for _, run := range runs {
		if len(run.Lines) == 0 || seen[&run.Lines[0]] {
			continue
		}
		seen[&run.Lines[0]] = true
		folder := path.Dir(strings.ReplaceAll(run.Method.Class, ".", "/"))
		for _, line := range run.Lines {
			lines[fmt.Sprintf("%s/%s:%d", folder, run.Method.SourceFile, line)] = true
		}
	}
}

func (s *suite) jacocoLines() ([]string, error) {
	command := exec.Command("java", "-jar", "tools/jacoco-cli.jar", "report", "jacoco.exec", "--xml", "jacoco.xml",
		"--classfiles", "target/classes", "--classfiles", "target/test-classes")
	command.Dir = s.dir
	if out, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", command, err, out)
	}
	data, err := os.ReadFile(s.path("jacoco.xml"))
	if err != nil {
		return nil, err
	}
	var report struct {
		Packages []struct {
			Name  string `xml:"name,attr"`
			Files []struct {
				Name  string `xml:"name,attr"`
				Lines []struct {
					Number  int `xml:"nr,attr"`
					Covered int `xml:"ci,attr"`
				} `xml:"line"`
			} `xml:"sourcefile"`
		} `xml:"package"`
	}
	if err := xml.Unmarshal(data, &report); err != nil {
		return nil, err
	}
	var lines []string
	for _, pkg := range report.Packages {
		for _, file := range pkg.Files {
			for _, line := range file.Lines {
				if line.Covered > 0 {
					lines = append(lines, fmt.Sprintf("%s/%s:%d", pkg.Name, file.Name, line.Number))
				}
			}
		}
	}
	return lines, nil
}
