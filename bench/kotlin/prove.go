package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/proving"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// proof is one localization of a fault that is an edit. Build is the time of the run before it.
type proof struct {
	Result        *localizer.Result
	Build, Locate time.Duration
}

// prove makes each fault in turn in one project, as a user would.
func prove(ctx context.Context, p project, faults []fault) error {
	if p.tool == "gradle" {
		// The daemon is the benchmark's own, so that it can stop it.
		if err := os.Setenv("GRADLE_OPTS", os.Getenv("GRADLE_OPTS")+" -Dorg.gradle.daemon.registry.base="+p.dir+"-daemons"); err != nil {
			return err
		}
		defer func() { _ = exec.Command("gradle", "--stop").Run() }()
	}
	if err := p.create(ctx); err != nil {
		return err
	}
	var proved int
	var builds, locates []time.Duration
	for _, f := range faults {
		kept, err := proving.Kept(p.dir+"."+f.id+".json", func() (proof, error) { return proveOne(ctx, p, f) })
		if err != nil {
			return fmt.Errorf("%s: %w", f.id, err)
		}
		if kept.Result.Tests.Failed == 0 {
			continue
		}
		s := f.suspect(kept.Result)
		holds := s.Rank == 1 && s.Proof != nil
		if builds, locates = append(builds, kept.Build), append(locates, kept.Locate); holds {
			proved++
		}
		fmt.Printf("%s %-42s first and proved: %t, in %.0f s\n", f.id, f.Shape, holds, kept.Locate.Seconds())
	}
	fmt.Printf("Of %d faults that fail a test, %d are first and proved. Medians: the traced build %.0f s, locate %.0f s.\n",
		len(locates), proved, proving.Median(builds).Seconds(), proving.Median(locates).Seconds())
	return nil
}

func proveOne(ctx context.Context, p project, f fault) (out proof, err error) {
	// What passed beside an earlier fault would make its undoing an edit too.
	if err := errors.Join(p.inject(ctx, f), os.RemoveAll(corpus.WorkspaceCache(os.Getenv("AGENTFL_CACHE_DIR"), p.dir))); err != nil {
		return out, err
	}
	start := time.Now()
	if _, _, err := localizer.Run(ctx, p.dir, localizer.Command{Args: []string{p.tool, "-q", "test"}}, localizer.Options{}, nil); err != nil {
		return out, err
	}
	out.Build, start = time.Since(start), time.Now()
	out.Result, err = localizer.Localize(ctx, p.dir, localizer.Options{Top: 5, Rerun: true, Changes: true, Prove: true, Values: true}, nil)
	out.Locate = time.Since(start)
	return out, err
}
