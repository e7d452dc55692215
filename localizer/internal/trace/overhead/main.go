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

// limit is how many times JaCoCo's time the tracer may take.
const limit = 1.15

// packages holds the libraries, which are profiles of the pom.
var packages = map[string]string{
	"collections": "org.apache.commons.collections4",
	"jexl":        "org.apache.commons.jexl3",
	"cli":         "org.apache.commons.cli",
}

var modes = []string{"plain", "jacoco", "lines", "detail"}

func main() {
	pom := flag.String("pom", "", "the benchmark's pom")
	work := flag.String("work", "", "a folder to work in")
	rounds := flag.Int("rounds", 3, "timed runs of each mode")
	flag.Parse()
	libraries := flag.Args()
	if len(libraries) == 0 {
		libraries = []string{"cli", "collections", "jexl"}
	}
	if *rounds < 1 || slices.ContainsFunc(libraries, func(name string) bool { return packages[name] == "" }) {
		fmt.Fprintln(os.Stderr, "usage: bench/tracer/run [-rounds N] [cli] [collections] [jexl]")
		os.Exit(2)
	}
	var failures []error
	for _, name := range libraries {
		if err := measure(*pom, filepath.Join(*work, name), name, *rounds); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	if err := errors.Join(failures...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func measure(pom, dir, name string, rounds int) error {
	s, err := prepare(pom, dir, name)
	if err != nil {
		return err
	}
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
			if mode == "detail" && round > 0 {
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
	wall, cpu := func(r *result) float64 { return r.wall }, func(r *result) float64 { return r.cpu }
	fmt.Printf("  %-8s %8s %14s %9s %8s %9s\n", "mode", "wall s", "range", "/ JaCoCo", "CPU s", "/ JaCoCo")
	for _, mode := range modes {
		walls := sorted(results[mode], wall)
		fmt.Printf("  %-8s %8.2f %7.2f-%-6.2f %9.2f %8.2f %9.2f\n", mode, median(results[mode], wall), walls[0], walls[len(walls)-1],
			median(results[mode], wall)/median(results["jacoco"], wall),
			median(results[mode], cpu), median(results[mode], cpu)/median(results["jacoco"], cpu))
	}
	if ratio := median(results["lines"], wall) / median(results["jacoco"], wall); ratio > limit {
		return fmt.Errorf("the tracer took %.2f times JaCoCo's time, over the limit of %.2f", ratio, limit)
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
