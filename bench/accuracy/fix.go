package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/proving"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// mended is one search for a patch. Its zero value is for a fault that no test sees.
type mended struct {
	Took time.Duration
	Diff string
	// Restores is set if the patch gives back the release's code, and Fails if the whole suite fails with it.
	Restores, Fails bool
}

func printMended(out io.Writer, all []mended) {
	var found, inTime, restored, failing int
	var times []time.Duration
	for _, m := range all {
		if m.Diff == "" {
			continue
		}
		found, times = found+1, append(times, m.Took)
		for count, counts := range map[*int]bool{&inTime: m.Took <= time.Minute, &restored: m.Restores, &failing: m.Fails} {
			if counts {
				*count++
			}
		}
	}
	fmt.Fprintf(out, "| Faults | Patched | Within a minute | Restore the original | Fail the whole suite | Median time of a patch |\n|---|---|---|---|---|---|\n")
	fmt.Fprintf(out, "| %d | %d | %d | %d | %d | %.0f s |\n", len(all), found, inTime, restored, failing, proving.Median(times).Seconds())
}

func (c *collector) fix(ctx context.Context, out io.Writer, bugs []corpus.Bug) error {
	var all []mended
	err := errors.Join(c.useOwnCache("fix"), corpus.Each(ctx, bugs, func(b corpus.Bug) string { return b.ID }, 1, bugTimeout, func(ctx context.Context, b corpus.Bug) error {
		kept, err := proving.Kept(c.path("fixes", b.ID+".json"), func() (mended, error) {
			dir, err := c.project(ctx, plan{ID: b.ID + "-fix", Library: b.Library, TestClasses: b.TestClasses, Edits: []edit{editOf(b)}, Commit: true}, "maven")
			if err != nil {
				return mended{}, err
			}
			defer os.RemoveAll(dir)
			if _, _, err := proving.Maven(ctx, dir); err != nil {
				return mended{}, err
			}
			return mend(ctx, dir)
		})
		if err == nil {
			all = append(all, kept)
		}
		return err
	}))
	printMended(out, all)
	return err
}

// suiteOf returns the test classes that have reports in a project.
func suiteOf(dir string) (classes []string) {
	reports, _ := filepath.Glob(filepath.Join(dir, "target", "surefire-reports", "TEST-*.xml"))
	for _, report := range reports {
		classes = append(classes, strings.TrimSuffix(strings.TrimPrefix(filepath.Base(report), "TEST-"), ".xml")+"#")
	}
	return proving.Classes(classes)
}

// mend looks for a patch in a project whose tests have failed, and whose HEAD in git is the release.
func mend(ctx context.Context, dir string) (m mended, err error) {
	start := time.Now()
	found, err := localizer.Fix(ctx, dir, localizer.Options{}, nil)
	if m.Took, m.Diff = time.Since(start), found.Diff; err != nil || m.Diff == "" {
		return m, err
	}
	if err := found.Apply(); err != nil {
		return m, err
	}
	// With the release's code back, the suite passes as the release's does.
	err = proving.Run(ctx, dir, "", "git", "diff", "--quiet", "--ignore-all-space", "--", "src/main")
	if exit := new(exec.ExitError); !errors.As(err, &exit) {
		m.Restores = err == nil
		return m, err
	}
	failed, _, err := proving.Maven(ctx, dir, suiteOf(dir)...)
	m.Fails = err != nil || len(failed) > 0
	return m, ctx.Err()
}
