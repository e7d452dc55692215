package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/proving"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// provedPair is a localization of two mistakes. Old holds the tests that the committed one fails alone.
type provedPair struct {
	proving.Proved
	Old []string
}

// apart reports whether no fault holds tests of both mistakes, and each has a fault.
func (p provedPair) apart() bool {
	kinds := map[bool]bool{}
	for _, f := range p.Result.Faults {
		names := proving.Names(f)
		old := slices.Contains(p.Old, names[0])
		if kinds[old] = true; slices.ContainsFunc(names, func(name string) bool { return slices.Contains(p.Old, name) != old }) {
			return false
		}
	}
	return len(kinds) == 2
}

// prove measures the first sample mistakes, or all if that is 0, among their harmless edits. Then the pairs.
func (c *collector) prove(ctx context.Context, sample int) error {
	plans, err := c.plans()
	if err != nil {
		return err
	}
	if sample > 0 && sample < len(c.chosen.Mistakes) {
		plans = plans[:sample]
	}
	var singles []proving.Proved
	var pairs, apart int
	err = errors.Join(os.Setenv("AGENTFL_CACHE_DIR", c.store.Path("cache")), os.Setenv("MAVEN_OPTS", quickJVM), corpus.Each(ctx, plans, func(p plan) string { return p.id }, 1, timeout, func(ctx context.Context, p plan) error {
		kept, err := proving.Kept(c.store.Path("proofs", p.id+".json"), func() (provedPair, error) { return c.proveOne(ctx, p) })
		switch {
		case err != nil:
		case p.committed == nil:
			singles = append(singles, kept.Proved)
		case kept.apart():
			pairs, apart = pairs+1, apart+1
		default:
			pairs++
		}
		return err
	}))
	if len(singles) > 0 {
		fmt.Print(proving.Table(singles))
	}
	if pairs > 0 {
		fmt.Printf("Of %d pairs, %d share no fault.\n", pairs, apart)
	}
	return err
}

func (c *collector) proveOne(ctx context.Context, p plan) (out provedPair, err error) {
	// Its own name keeps the workspace of collect as it is.
	p.id += "-proof"
	dir := c.store.Workspace(p.id)
	if err := errors.Join(c.prepare(ctx, p.program), os.RemoveAll(corpus.WorkspaceCache(c.store.Path("cache"), dir)), c.makeWorkspace(ctx, p)); err != nil {
		return out, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(filepath.Join(c.store.Path("cache"), "builds-v1"))) }()
	failed, _, err := proving.Maven(ctx, dir)
	if err != nil || len(failed) == 0 {
		return out, errors.Join(err, errors.New("no test failed"))
	}
	if p.committed != nil {
		out.Result, err = localizer.Localize(ctx, dir, localizer.Options{Top: 5, Rerun: true, Changes: true, Prove: true}, nil)
		if err = errors.Join(err, git(ctx, dir, []string{"reset", "--quiet", "--hard"})); err == nil {
			out.Old, _, err = proving.Maven(ctx, dir, proving.Classes(failed)...)
		}
		return out, err
	}
	text, err := os.ReadFile(filepath.Join(dir, p.recent[0].File))
	if err != nil {
		return out, err
	}
	if out.Proved, err = proving.Prove(ctx, dir, failed); err != nil {
		return out, err
	}
	one := mistakes.Case{Mistake: p.recent[0], Result: out.Result, Text: strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")}
	one.First, one.Last = one.Mistake.LinesAmong(p.harmless)
	suspects := one.Fault().Suspects
	out.Guilty = len(suspects) > 0 && one.Is(suspects[0]) && suspects[0].Proof != nil
	return out, nil
}
