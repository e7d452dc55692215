// Command overhead is the benchmark behind bench/tracer/run. It fails if the tracer changes an
// outcome, misses a test or a line, or is too slow beside JaCoCo.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// limit is how many times the build's time with JaCoCo that `agentfl-lsp run` may take.
const limit = 1.2

// packages holds the suites, which are profiles of the pom.
var packages = map[string]string{
	"collections": "org.apache.commons.collections4",
	"jexl":        "org.apache.commons.jexl3",
	"hot":         "hot",
	"cli":         "org.apache.commons.cli",
}

var modes = []string{"plain", "jacoco", "lines", "detail", "run"}

func main() {
	pom := flag.String("pom", "", "the benchmark's pom")
	work := flag.String("work", "", "a folder to work in")
	binary := flag.String("binary", "", "agentfl-lsp")
	rounds := flag.Int("rounds", 3, "timed runs of each mode")
	flag.Parse()
	libraries := flag.Args()
	if len(libraries) == 0 {
		libraries = []string{"cli", "collections", "jexl", "hot"}
	}
	if *rounds < 1 || slices.ContainsFunc(libraries, func(name string) bool { return packages[name] == "" }) {
		fmt.Fprintln(os.Stderr, "usage: bench/tracer/run [-rounds N] [cli] [collections] [jexl] [hot]")
		os.Exit(2)
	}
	var failures []error
	for _, name := range libraries {
		if err := measure(*pom, *binary, filepath.Join(*work, name), name, *rounds); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	if err := errors.Join(failures...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func measure(pom, binary, dir, name string, rounds int) error {
	s, err := prepare(pom, dir, name)
	if err != nil {
		return err
	}
	s.binary = binary
	// Lines are compared within one JVM, as tests use random numbers. It also warms the caches.
	both, err := s.run("both")
	if err != nil {
		return err
	}
	fmt.Printf("\n%s: %d tests\n", name, len(both.tests))
	problems := []error{s.compareLines(both.traces)}
	results := map[string][]*result{}
	for round := range rounds {
		for i := range modes {
			mode := modes[(i+round)%len(modes)]
			if mode != "jacoco" && mode != "run" && round > 0 {
				continue // It has no limit to meet.
			}
			r, err := s.run(mode)
			if err != nil {
				return err
			}
			if r.traces != nil {
				problems = append(problems, checkMatches(mode, r, round == 0))
				r.traces = nil
			}
			results[mode] = append(results[mode], r)
		}
	}
	return errors.Join(append(problems, compareOutcomes(results), compareTimes(results))...)
}

func compareTimes(results map[string][]*result) error {
	jvm, whole := func(r *result) float64 { return r.wall }, func(r *result) float64 { return r.whole }
	ratio := func(mode string, of func(*result) float64) float64 {
		return median(results[mode], of) / median(results["jacoco"], of)
	}
	fmt.Printf("  %-8s %8s %9s %10s %14s %9s\n", "mode", "JVM s", "/ JaCoCo", "command s", "range", "/ JaCoCo")
	for _, mode := range modes {
		all := sorted(results[mode], whole)
		fmt.Printf("  %-8s %8.2f %9.2f %10.2f %7.2f-%-6.2f %9.2f\n", mode, median(results[mode], jvm), ratio(mode, jvm),
			median(results[mode], whole), all[0], all[len(all)-1], ratio(mode, whole))
	}
	if ratio("run", whole) > limit {
		return fmt.Errorf("run took %.2f times JaCoCo's time, over the limit of %.2f", ratio("run", whole), limit)
	}
	return nil
}

func sorted(results []*result, value func(*result) float64) []float64 {
	var values []float64
	for _, r := range results {
		values = append(values, value(r))
	}
	slices.Sort(values)
	return values
}

func median(results []*result, value func(*result) float64) float64 {
	values := sorted(results, value)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}
