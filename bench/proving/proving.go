// Package proving measures proofs and patches on a Maven project, and checks them with the real build.
package proving

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// Maven runs tests in a project: those of the classes, or with none its own choice. It returns the
// failed tests of all reports, as "class#name".
func Maven(ctx context.Context, dir string, classes ...string) (failed []string, took time.Duration, err error) {
	args := []string{"--batch-mode", "--quiet", "-Dmaven.test.failure.ignore", "test"}
	if len(classes) > 0 {
		args = append(args, "-Dtest="+strings.Join(classes, ","))
	}
	start := time.Now()
	if err := Run(ctx, dir, "", "mvn", args...); err != nil {
		return nil, 0, err
	}
	took = time.Since(start)
	reports, err := localizer.ReadReportsContext(ctx, []string{filepath.Join(dir, "target", "surefire-reports")})
	if err != nil {
		return nil, 0, err
	}
	for _, f := range reports.Failures {
		failed = append(failed, f.Class+"#"+f.Name)
	}
	return failed, took, nil
}

// Run runs a program with some input, and shows its output only if it fails.
func Run(ctx context.Context, dir, input, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = dir, strings.NewReader(input), 10*time.Second
	// Maven then ends the JVM of the tests.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s in %s: %w\n%s", program, dir, err, output[max(len(output)-2000, 0):])
	}
	return nil
}

// Classes returns the top-level classes of failed tests.
func Classes(failed []string) (classes []string) {
	for _, test := range failed {
		classes = append(classes, test[:strings.IndexAny(test, "$#")])
	}
	return slices.Compact(slices.Sorted(slices.Values(classes)))
}

// Names returns a fault's tests as [Maven] does.
func Names(f localizer.Fault) (names []string) {
	for _, t := range f.FailedTests {
		names = append(names, t.Class+"#"+t.Name)
	}
	return names
}

// Proved is one localization with its proof.
type Proved struct {
	Result *localizer.Result
	// Maven is the time of the build's own run of the failed classes, with nothing to compile.
	Maven, Locate time.Duration
	Trials        []time.Duration
	// False counts the proofs with which one of their tests still fails in the real build.
	False int
	// Guilty is set if the guilty edit is first, and proved.
	Guilty bool
}

// Prove localizes as locate does, in a project whose tests have failed. It leaves other reports there.
func Prove(ctx context.Context, dir string, failed []string) (p Proved, err error) {
	if _, p.Maven, err = Maven(ctx, dir, Classes(failed)...); err != nil {
		return p, err
	}
	start := time.Now()
	p.Result, err = localizer.Localize(ctx, dir, localizer.Options{Top: 5, Rerun: true, Changes: true, Prove: true, Values: true}, nil)
	if err != nil {
		return p, err
	}
	p.Locate, p.Trials = time.Since(start), p.Result.Trials
	for _, f := range p.Result.Faults {
		if f.Proof == nil {
			continue
		}
		cures, err := holds(ctx, dir, f)
		// These builds compile only edited files, and so leave a constant's old value in its users.
		if err == nil && !cures {
			if err = errors.Join(os.RemoveAll(filepath.Join(dir, "target", "classes")), os.RemoveAll(filepath.Join(dir, "target", "test-classes"))); err == nil {
				cures, err = holds(ctx, dir, f)
			}
		}
		if err != nil || !cures {
			fmt.Fprintf(os.Stderr, "A false proof in %s (%v):\n%s", dir, err, f.Proof.Diff)
			p.False++
		}
	}
	return p, ctx.Err()
}

// holds reports whether a fault's tests pass with its proof applied.
func holds(ctx context.Context, dir string, f localizer.Fault) (bool, error) {
	still, err := With(ctx, dir, f.Proof.Diff, Classes(Names(f)))
	return !slices.ContainsFunc(Names(f), func(name string) bool { return slices.Contains(still, name) }), err
}

// With runs classes with a diff applied, and takes it back.
func With(ctx context.Context, dir, diff string, classes []string) (failed []string, err error) {
	if err := Run(ctx, dir, diff, "git", "apply", "--ignore-whitespace"); err != nil {
		return nil, err
	}
	failed, _, err = Maven(ctx, dir, classes...)
	return failed, errors.Join(err, Run(ctx, dir, diff, "git", "apply", "--ignore-whitespace", "--reverse"))
}

// Kept returns what is kept at path, or else measures it and keeps it, so that a benchmark resumes.
func Kept[T any](path string, measure func() (T, error)) (value T, err error) {
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return value, errors.Join(err, json.Unmarshal(data, &value))
	}
	if value, err = measure(); err != nil {
		return value, err
	}
	if data, err = json.Marshal(value); err != nil {
		return value, err
	}
	return value, cache.WriteFile(path, data)
}

// Median returns the upper median, or 0 of nothing.
func Median[T ~int | ~int64 | ~float64](values []T) T {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// Table writes the figures of some localizations as Markdown. Times are divided by Maven's for the same case.
func Table(all []Proved) string {
	var guilty, proofs, wrong int
	var trials, locates []float64
	var counts []int
	var mavens []time.Duration
	for _, p := range all {
		if p.Guilty {
			guilty++
		}
		for _, f := range p.Result.Faults {
			if f.Proof != nil {
				proofs++
			}
		}
		for _, took := range p.Trials {
			trials = append(trials, took.Seconds()/p.Maven.Seconds())
		}
		wrong, locates = wrong+p.False, append(locates, p.Locate.Seconds()/p.Maven.Seconds())
		counts, mavens = append(counts, len(p.Trials)), append(mavens, p.Maven)
	}
	return "| Cases | First and proved | Proofs | False | Trials | Maven's run | Trial ÷ Maven | `locate` ÷ Maven |\n|---|---|---|---|---|---|---|---|\n" +
		fmt.Sprintf("| %d | %d | %d | %d | %d | %.1f s | %.2f | %.2f |\n", len(all), guilty, proofs, wrong, Median(counts), Median(mavens).Seconds(), Median(trials), Median(locates))
}
