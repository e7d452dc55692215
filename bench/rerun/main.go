// Command rerun times the way from the end of a build to the first traced ranking, against the
// build tool's plain run of the failed test classes.
//
//	go run ./bench/rerun [-rounds N] [PROJECT...]
//
// A PROJECT is a Maven or Gradle project with a failing test; mvn or gradle must be on PATH. With
// none, it takes examples/shop under both tools. Each round works on a new copy.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const gradleBuild = `plugins { id 'java' }
repositories { mavenLocal(); mavenCentral() }
dependencies {
    testImplementation 'org.junit.jupiter:junit-jupiter:5.14.4'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher:1.14.4'
}
test { useJUnitPlatform() }
`

func main() {
	rounds := flag.Int("rounds", 5, "timed rounds for each project")
	flag.Parse()
	if err := run(flag.Args(), max(*rounds, 1)); err != nil {
		log.Fatal(err)
	}
}

func run(projects []string, rounds int) error {
	work, err := os.MkdirTemp("", "agentfl-rerun-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	// The daemons are the benchmark's own, so that it can stop them.
	err = errors.Join(os.Setenv("AGENTFL_CACHE_DIR", filepath.Join(work, "cache")),
		os.Setenv("GRADLE_OPTS", os.Getenv("GRADLE_OPTS")+" -Dorg.gradle.daemon.registry.base="+filepath.Join(work, "daemons")))
	if err == nil && len(projects) == 0 {
		projects, err = shops(work)
	}
	if err != nil {
		return err
	}
	fmt.Printf("Medians of %d rounds, with the range of the rounds' ratios.\n\n", rounds)
	fmt.Println("| Project | Tool | Plain run | First time | Later |\n|---|---|---|---|---|")
	for _, source := range projects {
		p := &project{source: source, tool: "mvn"}
		if _, err := os.Stat(filepath.Join(source, "pom.xml")); err != nil {
			p.tool = "gradle"
		}
		if err := p.measure(work, rounds); err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
	}
	return nil
}

func shops(work string) ([]string, error) {
	const shop = "examples/shop"
	gradle := filepath.Join(work, "shop")
	if err := os.CopyFS(filepath.Join(gradle, "src"), os.DirFS(filepath.Join(shop, "src"))); err != nil {
		return nil, fmt.Errorf("%w: run this in the repository's root", err)
	}
	return []string{shop, gradle}, os.WriteFile(filepath.Join(gradle, "build.gradle"), []byte(gradleBuild), 0o644)
}

type project struct {
	source, tool string
	dir          string // of the current round
	failed       []string
}

func (p *project) measure(work string, rounds int) error {
	if p.tool == "gradle" {
		defer func() { _ = exec.Command("gradle", "--stop").Run() }()
	}
	var plain, first, later []float64
	steps := []struct {
		times *[]float64
		do    func() error
	}{{&first, p.localize}, {&later, p.localize}, {&plain, p.runFailed}}
	// Round 0 is not counted: it builds the tracer, which a packaged binary carries, and warms the daemon.
	for round := range rounds + 1 {
		if err := p.copyTo(work); err != nil {
			return err
		}
		for i := range steps {
			step := steps[(i+2*(round%2))%len(steps)] // the plain run comes first in every other round
			if err := errors.Join(p.expectFailure("test"), forgetTraces(work)); err != nil {
				return err
			}
			start := time.Now()
			if err := step.do(); err != nil {
				return err
			}
			if round > 0 {
				*step.times = append(*step.times, time.Since(start).Seconds())
			}
		}
	}
	fmt.Printf("| %s | %s | %.1f s | %s | %s |\n", filepath.Base(p.source), p.tool, median(plain), ratio(first, plain), ratio(later, plain))
	return nil
}

func (p *project) copyTo(work string) (err error) {
	if p.dir, err = os.MkdirTemp(work, "project-"); err != nil {
		return err
	}
	return errors.Join(os.CopyFS(p.dir, os.DirFS(p.source)),
		os.RemoveAll(filepath.Join(p.dir, "target")), os.RemoveAll(filepath.Join(p.dir, "build")))
}

// forgetTraces leaves the project's copy in the cache, but makes the next localization trace again.
func forgetTraces(work string) error { return os.RemoveAll(filepath.Join(work, "cache", "workspaces")) }

func (p *project) expectFailure(args ...string) error {
	cmd := exec.Command(p.tool, args...)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	if text := string(out); !strings.Contains(text, "There are test failures") && !strings.Contains(text, "There were failing tests") {
		return errors.Join(fmt.Errorf("no test failed in %v:\n%s", cmd.Args, out), err)
	}
	return nil
}

func (p *project) runFailed() error {
	if p.tool == "mvn" {
		return p.expectFailure("test", "-Dtest="+strings.Join(p.failed, ","), "-Dsurefire.failIfNoSpecifiedTests=false")
	}
	args := []string{"test"}
	for _, class := range p.failed {
		args = append(args, "--tests", class)
	}
	return p.expectFailure(args...)
}

// localize returns as soon as a ranking rests on traces.
func (p *project) localize() error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var traced *localizer.Result
	result, err := localizer.Localize(ctx, p.dir, localizer.Options{Top: 5, Rerun: true, Changes: true}, func(u localizer.Update) {
		if traced == nil && u.Result != nil && slices.Contains(u.Result.Evidence, "trace") {
			traced = u.Result
			cancel()
		}
	})
	if traced == nil {
		return errors.Join(fmt.Errorf("no traced ranking: %+v", result), err)
	}
	p.failed = nil
	for _, fault := range traced.Faults {
		for _, test := range fault.FailedTests {
			if !slices.Contains(p.failed, test.Class) {
				p.failed = append(p.failed, test.Class)
			}
		}
	}
	return nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func ratio(ours, plain []float64) string {
	ratios := make([]float64, len(ours))
	for i := range ours {
		ratios[i] = ours[i] / plain[i]
	}
	return fmt.Sprintf("%.2f× (%.2f to %.2f)", median(ratios), slices.Min(ratios), slices.Max(ratios))
}
