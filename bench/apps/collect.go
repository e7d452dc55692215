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
	"time"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const timeout = 10 * time.Minute

var errNotCollected = errors.New("nothing is collected yet: run collect")

// collector runs the product on the chosen part of the manifest.
type collector struct {
	store       mistakes.Store
	libraries   corpus.Store
	all, chosen mistakes.Manifest
	binary      string
	jobs        int
	again       bool
}

// plans come in an order in which a collection that is cut short is still a fair sample.
func (c *collector) plans() ([]plan, error) {
	var plans []plan
	for _, m := range corpus.Shuffled(c.chosen.Mistakes, func(e mistakes.Edit) string { return e.ID }) {
		plans = append(plans, plan{id: m.ID, program: m.Program, harmless: c.all.Around(m), recent: []mistakes.Edit{m}, settings: mistakes.Settings})
	}
	for _, pair := range c.chosen.Pairs {
		committed, err := c.all.Mistake(pair.Committed)
		if err != nil {
			return nil, err
		}
		recent, err := c.all.Mistake(pair.Recent)
		if err != nil {
			return nil, err
		}
		plans = append(plans, plan{
			id: pair.ID(), program: recent.Program, committed: []mistakes.Edit{committed}, recent: []mistakes.Edit{recent},
			settings: []mistakes.Setting{mistakes.Only},
		})
	}
	return plans, nil
}

// keptCache holds the product's cache as the workspace's run left it. It marks the workspace as collected.
func (c *collector) keptCache(p plan) string { return c.store.Path("caches", p.id) }

func (c *collector) collected(p plan) bool {
	_, err := os.Stat(c.keptCache(p))
	return err == nil
}

func (c *collector) collect(ctx context.Context) error {
	plans, err := c.plans()
	if err != nil {
		return err
	}
	if !c.again {
		plans = slices.DeleteFunc(plans, c.collected)
	}
	for _, p := range plans {
		if err := c.prepare(ctx, p.program); err != nil {
			return err
		}
	}
	return c.each(ctx, plans, func(ctx context.Context, p plan) error {
		if err := c.test(ctx, p); err != nil {
			return err
		}
		return c.rank(ctx, p)
	})
}

func (c *collector) rerank(ctx context.Context) error {
	plans, err := c.plans()
	if err != nil {
		return err
	}
	if plans = slices.DeleteFunc(plans, func(p plan) bool { return !c.collected(p) }); len(plans) == 0 {
		return errNotCollected
	}
	return c.each(ctx, plans, c.rank)
}

func (c *collector) checkPools(ctx context.Context) error {
	done := map[string]bool{}
	for _, m := range c.chosen.Mistakes {
		if done[m.Program] {
			continue
		}
		done[m.Program] = true
		p := plan{id: m.Program + "-harmless", program: m.Program, harmless: c.all.Pool(m.Program)}
		if err := c.prepare(ctx, p.program); err != nil {
			return err
		}
		if err := c.makeWorkspace(ctx, p); err != nil {
			return err
		}
		if err := quietly(ctx, c.store.Workspace(p.id), "mvn", "--batch-mode", "--quiet", "test"); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "%s passes with all %d harmless edits\n", p.program, len(p.harmless))
	}
	return nil
}

// each builds the product first.
func (c *collector) each(ctx context.Context, plans []plan, do func(context.Context, plan) error) error {
	if err := c.buildProduct(ctx); err != nil {
		return err
	}
	return corpus.Each(ctx, plans, func(p plan) string { return p.id }, c.jobs, timeout, do)
}

// buildProduct does nothing where another binary is given.
func (c *collector) buildProduct(ctx context.Context) (err error) {
	if c.binary != "" {
		c.binary, err = filepath.Abs(c.binary)
		return err
	}
	c.binary = c.store.Path("bin", "agentfl-lsp")
	return quietly(ctx, ".", "go", "build", "-o", c.binary, "./cmd/agentfl-lsp")
}

// test makes the workspace, runs its tests once under the product, and keeps what that left in the cache.
func (c *collector) test(ctx context.Context, p plan) error {
	// The runs share one cache, so that the tracer is compiled once.
	shared, dir := c.store.Path("cache"), c.store.Workspace(p.id)
	stale := []string{c.keptCache(p), corpus.WorkspaceCache(shared, dir)}
	for _, setting := range p.settings {
		stale = append(stale, c.store.ResultPath(p.id, setting, true), c.store.ResultPath(p.id, setting, false))
	}
	for _, path := range stale {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	if err := c.makeWorkspace(ctx, p); err != nil {
		return err
	}
	args := []string{"run", "--format", "json", "--top", "1", "--", "mvn", "--batch-mode", "--quiet", "test"}
	if !slices.ContainsFunc(slices.Concat(p.committed, p.harmless, p.recent), func(e mistakes.Edit) bool { return e.Kind == "dependency" }) {
		args = append(args, "--offline")
	}
	data, err := c.product(ctx, p, shared, nil, args...)
	// Maven exits with 1 when tests fail, as they should, but also when it cannot compile.
	if exit := new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
		return err
	}
	var result localizer.Result
	if json.Unmarshal(data, &result) != nil || result.Tests.Failed == 0 {
		return errors.Join(errors.New("no test failed"), err)
	}
	if err := os.MkdirAll(filepath.Dir(c.keptCache(p)), 0o755); err != nil {
		return err
	}
	return os.Rename(corpus.WorkspaceCache(shared, dir), c.keptCache(p))
}

// rank keeps a result for each setting, with and without the traces.
func (c *collector) rank(ctx context.Context, p plan) error {
	for _, setting := range p.settings {
		if err := moveHead(ctx, c.store.Workspace(p.id), setting); err != nil {
			return err
		}
		for _, traced := range []bool{true, false} {
			data, err := c.locate(ctx, p, setting, traced, nil)
			if err != nil {
				return fmt.Errorf("%s: %w", setting, err)
			}
			var result localizer.Result
			if err := json.Unmarshal(data, &result); err != nil {
				return fmt.Errorf("%s: %w", setting, err)
			}
			if result.Tests.Failed == 0 || result.Outdated {
				return fmt.Errorf("%s: the result has no current failure, with warnings %q", setting, result.Warnings)
			}
			if err := cache.WriteFile(c.store.ResultPath(p.id, setting, traced), data); err != nil {
				return err
			}
		}
	}
	return nil
}

// locate gives the product a fresh copy of the kept cache, so that nothing it learns reaches another setting.
func (c *collector) locate(ctx context.Context, p plan, setting mistakes.Setting, traced bool, env []string, flags ...string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "agentfl-apps")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	dir := c.store.Workspace(p.id)
	if traced {
		if err := os.CopyFS(corpus.WorkspaceCache(scratch, dir), os.DirFS(c.keptCache(p))); err != nil {
			return nil, err
		}
	}
	args := []string{"locate", "--rerun", "never", "--top", "0", "--format", "json"}
	if setting == mistakes.Off {
		args = append(args, "--changes", "off")
	}
	return c.product(ctx, p, scratch, env, append(args, flags...)...)
}

// product runs agentfl-lsp with no model unless env names one, and returns its output even if it fails.
func (c *collector) product(ctx context.Context, p plan, cacheDir string, env []string, args ...string) ([]byte, error) {
	cmd := process(ctx, c.store.Workspace(p.id), c.binary, args...)
	cmd.Env = slices.Concat(cmd.Env, []string{"AGENTFL_MODEL=", "AGENTFL_CACHE_DIR=" + cacheDir, "AGENTFL_CONFIG_DIR=" + c.store.Path("config")}, env)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	data, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("agentfl-lsp %s: %w\n%s", args[0], err, tail(stderr.Bytes()))
	}
	return data, err
}
