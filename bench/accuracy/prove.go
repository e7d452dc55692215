package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/proving"
	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// leastRun is how many edits, beside the bug, its failing tests must run.
const leastRun = 5

// provedBug is a bug among edits. With no result, it could not be given enough of them.
type provedBug struct {
	proving.Proved
	// Real and Rewritten count the harmless edits that the failing tests run.
	Real, Rewritten int
}

func (c *collector) prove(ctx context.Context, out io.Writer, bugs []corpus.Bug, sample int) error {
	manifest, err := corpus.Read(corpus.ManifestPath)
	if err = errors.Join(err, c.buildProduct(ctx), c.useOwnCache("prove")); err != nil {
		return err
	}
	bugs = draw(slices.DeleteFunc(bugs, func(b corpus.Bug) bool { return b.MethodsRun <= leastRun }), sample)
	var all []proving.Proved
	var genuine, rewritten int
	err = corpus.Each(ctx, bugs, func(b corpus.Bug) string { return b.ID }, 1, bugTimeout, func(ctx context.Context, b corpus.Bug) error {
		kept, err := proving.Kept(c.path("proofs", b.ID+".json"), func() (provedBug, error) { return c.proveOne(ctx, b, manifest.Harmless) })
		if kept.Result != nil && err == nil {
			all, genuine, rewritten = append(all, kept.Proved), genuine+kept.Real, rewritten+kept.Rewritten
		}
		return err
	})
	fmt.Fprintf(out, "%s\nOf %d bugs drawn. Their failing tests run %d real harmless edits and %d rewrites.\n", proving.Table(all), len(bugs), genuine, rewritten)
	return err
}

// useOwnCache serves a measure that calls the product in this process.
func (c *collector) useOwnCache(measure string) error {
	return os.Setenv("AGENTFL_CACHE_DIR", c.path("cache", measure))
}

// forget empties that cache of all but the tracer.
func forget() error {
	dir, err := cache.Dir()
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(filepath.Join(dir, "workspaces")), os.RemoveAll(filepath.Join(dir, "builds-v1")))
}

// project makes a Maven project of a plan, and returns its folder.
func (c *collector) project(ctx context.Context, p plan, mode string) (string, error) {
	maker, path := *c, c.path("plans", p.ID+".json")
	maker.mode = mode
	if err := errors.Join(save(path, p), forget()); err != nil {
		return "", err
	}
	return c.path("workspaces", p.ID), maker.makeWorkspaces(ctx, []corpus.Bug{{ID: p.ID}}, func(corpus.Bug) string { return path })
}

// suspectsOf runs the failing classes of a project of links, and ranks with no edits.
func (c *collector) suspectsOf(ctx context.Context, p plan) (*localizer.Result, error) {
	p.ID, p.Commit = p.ID+"-run", false
	dir, err := c.project(ctx, p, "quick")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	_, result, err := localizer.Run(ctx, dir, localizer.Command{Args: []string{"java", "@java.args"}}, localizer.Options{}, nil)
	return result, err
}

func (c *collector) proveOne(ctx context.Context, b corpus.Bug, harmless []corpus.Harmless) (out provedBug, err error) {
	alone, err := c.suspectsOf(ctx, plan{ID: b.ID, Library: b.Library, TestClasses: b.TestClasses, Edits: []edit{editOf(b)}})
	if err != nil {
		return out, err
	}
	p := editPlan(b, harmless, alone)
	p.ID = b.ID + "-proof"
	among, err := c.suspectsOf(ctx, p)
	// Edits that change which tests fail were not harmless after all.
	if err != nil || !slices.Equal(failedTests(among), failedTests(alone)) {
		p.Edits, among = p.Edits[:1], alone
	}
	dir, err := c.project(ctx, p, "maven")
	if err != nil {
		return out, err
	}
	var edits []corpus.Bug
	if err := corpus.ReadJSON(filepath.Join(dir, "edits.json"), &edits); err != nil {
		return out, err
	}
	if out.Real, out.Rewritten, err = topUp(dir, edits, among); err != nil || out.Real+out.Rewritten < leastRun {
		return out, err
	}
	failed, _, err := proving.Maven(ctx, dir)
	if err != nil || len(failed) == 0 {
		return out, errors.Join(err, errNoFailure)
	}
	if out.Proved, err = proving.Prove(ctx, dir, failed); err == nil && len(out.Result.Faults) > 0 {
		suspects := out.Result.Faults[0].Suspects
		out.Guilty = len(suspects) > 0 && edits[0].Is(suspects[0]) && suspects[0].Proof != nil
	}
	return out, err
}

// rewrites keep a line's behaviour and its place.
var rewrites = []struct {
	line        *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`^(\s*if \()([^/{]*)(\) \{\s*)$`), "${1}!(!(${2}))${3}"},
	{regexp.MustCompile(`^(\s*)(return\b[^/{}]*;)(\s*)$`), "${1}{ ${2} }${3}"},
	{regexp.MustCompile(`^(\s*)(this\.\w+ = \w+;)(\s*)$`), "${1}{ ${2} }${3}"},
}

// topUp rewrites a line in each of the leading methods that the failing tests run, until they run enough edits.
func topUp(dir string, edits []corpus.Bug, result *localizer.Result) (genuine, rewritten int, err error) {
	var unedited []localizer.Suspect
	for _, s := range result.Faults[0].Suspects {
		ran := slices.ContainsFunc(s.Facts, func(fact string) bool { return strings.HasPrefix(fact, "Run by") })
		switch i := slices.IndexFunc(edits, func(e corpus.Bug) bool { return e.Is(s) }); {
		case !ran || i == 0 || s.Kind != localizer.KindMethod || !strings.HasPrefix(s.Path, "src/main/"):
		case i > 0:
			genuine++
		default:
			unedited = append(unedited, s)
		}
	}
	for _, s := range unedited {
		if genuine+rewritten >= leastRun {
			break
		}
		data, err := os.ReadFile(filepath.Join(dir, s.Path))
		if err != nil {
			return 0, 0, err
		}
		lines := strings.Split(string(data), "\n")
		if rewrite(lines[s.Line:s.EndLine]) {
			if rewritten, err = rewritten+1, os.WriteFile(filepath.Join(dir, s.Path), []byte(strings.Join(lines, "\n")), 0o644); err != nil {
				return 0, 0, err
			}
		}
	}
	return genuine, rewritten, nil
}

func rewrite(lines []string) bool {
	for i, line := range lines {
		for _, r := range rewrites {
			if r.line.MatchString(line) {
				lines[i] = r.line.ReplaceAllString(line, r.replacement)
				return true
			}
		}
	}
	return false
}
