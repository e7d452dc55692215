package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	// bugTimeout leaves room for a slow model.
	bugTimeout = 2 * time.Hour
	// budget is a third of the product's default, which keeps a collection within an hour or two.
	budget = "10s"
)

var errNoFailure = errors.New("no test failed")

// collector runs the product, as built from this repository, on bugs.
type collector struct {
	store corpus.Store
	mode  string
	jobs  int
}

func (c *collector) path(parts ...string) string {
	return filepath.Join(string(c.store), filepath.Join(parts...))
}

func (c *collector) has(b corpus.Bug, evidence corpus.Evidence) bool {
	_, err := os.Stat(c.store.ResultPath(b, evidence))
	return err == nil
}

func (c *collector) collected(b corpus.Bug) bool { return c.has(b, corpus.Traced) }

func (c *collector) collect(ctx context.Context, bugs []corpus.Bug) error {
	// In this order, a collection that is cut short is still a fair sample.
	bugs = slices.DeleteFunc(draw(bugs, 0), c.collected)
	if len(bugs) == 0 {
		return nil
	}
	if err := c.buildProduct(ctx); err != nil {
		return err
	}
	unmade := slices.DeleteFunc(slices.Clone(bugs), func(b corpus.Bug) bool {
		_, err := os.Stat(c.path("workspaces", b.ID, "java.args")) // The miner writes it last.
		return err == nil
	})
	if err := c.makeWorkspaces(ctx, unmade, func(b corpus.Bug) string { return b.ID }); err != nil {
		return err
	}
	return c.each(ctx, bugs, func(ctx context.Context, b corpus.Bug) error {
		if err := c.test(ctx, b); err != nil {
			return err
		}
		return c.rank(ctx, b)
	})
}

// makeWorkspaces has the miner make each anew, from the bug or the plan file that source names.
func (c *collector) makeWorkspaces(ctx context.Context, bugs []corpus.Bug, source func(corpus.Bug) string) error {
	if len(bugs) == 0 {
		return nil
	}
	args := []string{"workspaces", c.mode, c.path("workspaces")}
	for _, b := range bugs {
		if err := os.RemoveAll(c.path("workspaces", b.ID)); err != nil {
			return err
		}
		args = append(args, source(b))
	}
	return loudly(exec.CommandContext(ctx, filepath.Join("bench", "miner", "run"), args...))
}

func (c *collector) rerank(ctx context.Context, bugs []corpus.Bug) error {
	bugs = slices.DeleteFunc(slices.Clone(bugs), func(b corpus.Bug) bool { return !c.collected(b) })
	if len(bugs) == 0 {
		return errNotCollected
	}
	if err := c.buildProduct(ctx); err != nil {
		return err
	}
	return c.each(ctx, bugs, c.rank)
}

func (c *collector) buildProduct(ctx context.Context) error {
	return loudly(exec.CommandContext(ctx, "go", "build", "-o", c.path("bin")+string(filepath.Separator), "./cmd/agentfl-lsp"))
}

func (c *collector) each(ctx context.Context, bugs []corpus.Bug, do func(context.Context, corpus.Bug) error) error {
	return corpus.Each(ctx, bugs, func(b corpus.Bug) string { return b.ID }, c.jobs, bugTimeout, do)
}

// test leaves reports in the bug's workspace, and traces in the product's cache. The workspace has
// the reports of the library's other test classes, of which the product traces those that it chooses.
func (c *collector) test(ctx context.Context, b corpus.Bug) error {
	if c.mode == "maven" {
		maven := exec.CommandContext(ctx, "mvn", "--batch-mode", "--quiet", "test", "-Dmaven.test.failure.ignore")
		maven.Dir = c.path("workspaces", b.ID)
		if output, err := maven.CombinedOutput(); err != nil {
			return fmt.Errorf("mvn test: %w\n%s", err, output)
		}
	} else if _, err := c.product(ctx, b, corpus.Traced, nil, "run", "--", "java", "@java.args"); err != nil {
		// Tests fail, as they should. Ranking finds out if something else did.
		if exit := new(exec.ExitError); !errors.As(err, &exit) || exit.ExitCode() != 1 {
			return err
		}
	}
	result, err := c.product(ctx, b, corpus.Traced, nil, "locate", "--changes", "off", "--values", "off", "--budget", budget, "--format", "json")
	// With no traces of passing classes the scores would fall, and nothing would show why.
	if bytes.Contains(result, []byte("Maven ran no test")) {
		return errors.New("the re-run of the passing classes ran no test")
	}
	return err
}

// experiment has the product try small changes of the suspects, in the bugs where it has not yet.
func (c *collector) experiment(ctx context.Context, bugs []corpus.Bug) error {
	if err := c.collect(ctx, bugs); err != nil {
		return err
	}
	bugs = slices.DeleteFunc(draw(bugs, 0), func(b corpus.Bug) bool { return c.has(b, corpus.Experimented) })
	if len(bugs) == 0 {
		return nil
	}
	if err := c.buildProduct(ctx); err != nil {
		return err
	}
	return c.each(ctx, bugs, func(ctx context.Context, b corpus.Bug) error {
		if _, err := c.product(ctx, b, corpus.Traced, nil, "locate", "--changes", "off", "--values", "off", "--budget", budget, "--experiments", "on"); err != nil {
			return err
		}
		// That may have traced more passing tests, which must not pass for a gain of the experiments.
		if err := c.keep(ctx, b, corpus.Traced); err != nil {
			return err
		}
		return c.keep(ctx, b, corpus.Experimented)
	})
}

// rank keeps each result that the bug has the evidence for. The traced one marks the bug as collected.
func (c *collector) rank(ctx context.Context, b corpus.Bug) error {
	for _, evidence := range []corpus.Evidence{corpus.Untraced, corpus.Traced, corpus.Experimented} {
		if evidence != corpus.Experimented || c.has(b, evidence) {
			if err := c.keep(ctx, b, evidence); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *collector) keep(ctx context.Context, b corpus.Bug, evidence corpus.Evidence) error {
	flags := []string{"--changes", "off"}
	if evidence == corpus.Experimented {
		flags = append(flags, "--experiments", "on")
	}
	result, err := c.locate(ctx, b, evidence, nil, flags...)
	if err != nil {
		return err
	}
	if name := strayFailure(b, result); name != "" {
		return fmt.Errorf("%s failed, which the manifest does not expect: collect again on a quiet machine", name)
	}
	return save(c.store.ResultPath(b, evidence), result)
}

// strayFailure returns a failed test that the bug does not explain. It compares only the names of
// methods, since a report names the class that inherits a test.
func strayFailure(b corpus.Bug, result *localizer.Result) string {
	for _, name := range failedTests(result) {
		method := name[strings.Index(name, "#"):]
		if end := strings.IndexAny(method, "(["); end >= 0 {
			method = method[:end]
		}
		if !slices.ContainsFunc(b.FailingTests, func(known string) bool { return strings.HasSuffix(known, method) }) {
			return name
		}
	}
	return ""
}

// locate ranks from what is kept, and checks that the result rests on the evidence that was meant.
func (c *collector) locate(ctx context.Context, b corpus.Bug, evidence corpus.Evidence, env []string, flags ...string) (*localizer.Result, error) {
	data, err := c.product(ctx, b, evidence, env, append([]string{"locate", "--rerun", "never", "--top", "0", "--format", "json"}, flags...)...)
	if err != nil {
		return nil, err
	}
	result := new(localizer.Result)
	if err := json.Unmarshal(data, result); err != nil {
		return nil, err
	}
	if result.Tests.Failed == 0 {
		return nil, errNoFailure
	}
	if slices.Contains(result.Evidence, "trace") == (evidence == corpus.Untraced) {
		return nil, fmt.Errorf("the %s result rests on %q, with warnings %q", evidence, result.Evidence, result.Warnings)
	}
	return result, nil
}

// product runs agentfl-lsp, with no model unless env names one. The untraced ranking has a cache of
// its own, so that it finds no trace.
func (c *collector) product(ctx context.Context, b corpus.Bug, evidence corpus.Evidence, env []string, args ...string) ([]byte, error) {
	if evidence == corpus.Experimented {
		evidence = corpus.Traced
	}
	cmd := exec.CommandContext(ctx, c.path("bin", "agentfl-lsp"), args...)
	cmd.Dir = c.path("workspaces", b.ID)
	cmd.Env = slices.Concat(cmd.Environ(), []string{"AGENTFL_MODEL=", "AGENTFL_CACHE_DIR=" + c.path("cache", string(evidence))}, env)
	// An interrupt lets the product end the JVMs that it started.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	data, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("agentfl-lsp %s: %w\n%s", args[0], err, &stderr)
	}
	return data, nil
}

// save writes JSON in one step, so that an interrupted run leaves no half.
func save(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return cache.WriteFile(path, data)
}

func loudly(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd.Args[0], err)
	}
	return nil
}
