package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agentfl/agentfl-lsp/bench/proving"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// rank traces each fault's tests, and ranks with no knowledge of the edit.
func rank(ctx context.Context, work string, units bool, faults []fault) error {
	if err := compile(ctx, work, units, faults); err != nil {
		return err
	}
	var noticed, first, top5 int
	for _, f := range faults {
		dir := filepath.Join(work, f.id)
		result, err := proving.Kept(dir+".ranked.json", func() (*localizer.Result, error) {
			_, result, err := localizer.Run(ctx, dir, localizer.Command{Args: []string{"mvn", "-B", "-q", "surefire:test"}}, localizer.Options{}, nil)
			return result, err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", f.id, err)
		}
		place := f.suspect(result).Rank
		if noticed += min(result.Tests.Failed, 1); place == 1 {
			first++
		}
		if 1 <= place && place <= 5 {
			top5++
		}
		fmt.Printf("%s %-42s %2d failed, rank %2d\n", f.id, f.Shape, result.Tests.Failed, place)
	}
	fmt.Printf("Of %d faults that fail a test, %d are first and %d in the top 5.\n", noticed, first, top5)
	return nil
}

// compile builds all the projects that lack classes in one run of Maven, which keeps the compiler warm.
func compile(ctx context.Context, work string, units bool, faults []fault) error {
	modules := ""
	for _, f := range faults {
		p := project{filepath.Join(work, f.id), "mvn", units}
		if _, err := os.Stat(filepath.Join(p.dir, "target/test-classes/post/LabelsTest.class")); err == nil {
			continue
		}
		if err := errors.Join(p.create(ctx), p.inject(ctx, f)); err != nil {
			return err
		}
		modules += "<module>" + f.id + "</module>"
	}
	if modules == "" {
		return nil
	}
	pom := "<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>all</artifactId><version>1</version>" +
		"<packaging>pom</packaging><modules>" + modules + "</modules></project>"
	if err := os.WriteFile(filepath.Join(work, "all.xml"), []byte(pom), 0o644); err != nil {
		return err
	}
	return proving.Run(ctx, work, "", "mvn", "-B", "-q", "-f", "all.xml", "test-compile")
}
