package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const noModel = "none"

// modelTrial compares the pipelines on the kept traces.
type modelTrial struct {
	sample    int
	scripted  []string
	pipelines []string
	again     bool
}

// review is what is kept of one bug under one model and pipeline.
type review struct {
	Version int
	Place   corpus.Place
	Usage   localizer.Usage
	Seconds float64
	// Sequence is the longest chain of requests of which each was sent after the last was answered.
	Answers, Rejected, Sequence int
	// Shortlisted is known only with a scripted model.
	Shortlisted bool
}

const reviewVersion = 1

// setup is a row of the table.
type setup struct {
	model, pipeline string
	scripted        bool
}

var scripts = map[string]func(fakemodel.Method) fakemodel.Behavior{
	"yes":    func(fakemodel.Method) fakemodel.Behavior { return fakemodel.Yes() },
	"no":     func(fakemodel.Method) fakemodel.Behavior { return fakemodel.No() },
	"random": func(fakemodel.Method) fakemodel.Behavior { return fakemodel.Random(1) },
	"oracle": func(answer fakemodel.Method) fakemodel.Behavior { return fakemodel.Knows(answer) },
}

func (t *modelTrial) addFlags(cmd *cobra.Command) {
	cmd.Flags().IntVar(&t.sample, "sample", 0, "bugs to draw; 0 gives all")
	cmd.Flags().StringSliceVar(&t.scripted, "scripted", nil, "scripted models in place of a real one: yes, no, random, oracle")
	cmd.Flags().StringSliceVar(&t.pipelines, "pipelines", []string{"paper", "full"}, "pipelines to run")
	cmd.Flags().BoolVar(&t.again, "again", false, "replace kept reviews, as is needed after a change to the product")
}

func (t *modelTrial) setups() ([]setup, error) {
	models := t.scripted
	for _, name := range models {
		if scripts[name] == nil {
			return nil, fmt.Errorf("the scripted models are yes, no, random and oracle, not %q", name)
		}
	}
	if len(models) == 0 {
		if models = []string{os.Getenv("AGENTFL_MODEL")}; models[0] == "" {
			return nil, errors.New("name a model in AGENTFL_MODEL, or pass --scripted")
		}
	}
	setups := []setup{{model: noModel}}
	for _, model := range models {
		for _, pipeline := range t.pipelines {
			if pipeline != "paper" && pipeline != "full" {
				return nil, fmt.Errorf("the pipelines are paper and full, not %q", pipeline)
			}
			setups = append(setups, setup{model, pipeline, len(t.scripted) > 0})
		}
	}
	return setups, nil
}

// run prints the table of the bugs that are done, also when it is interrupted.
func (t *modelTrial) run(ctx context.Context, c *collector, out io.Writer, bugs []corpus.Bug) error {
	setups, err := t.setups()
	if err != nil {
		return err
	}
	bugs = draw(bugs, t.sample)
	if err := errors.Join(c.collect(ctx, bugs), c.buildProduct(ctx)); err != nil {
		return err
	}
	// Each trial has its own row with no model, from the same build of the product as the other rows.
	dir := c.path("reviews", url.QueryEscape(fmt.Sprint(setups[1:])))
	if t.again {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	base := func(b corpus.Bug, row int) string { return filepath.Join(dir, fmt.Sprintf("%s.%d", b.ID, row)) }
	stopped := c.each(ctx, bugs, func(ctx context.Context, b corpus.Bug) error {
		for row, s := range setups {
			if _, err := os.Stat(base(b, row) + ".json"); err == nil {
				continue
			}
			if err := c.review(ctx, b, s, base(b, row)); err != nil {
				return err
			}
		}
		return nil
	})
	rows := make([][]review, len(setups))
	for _, b := range bugs {
		reviews := make([]review, len(setups))
		var err error
		for row := 0; row < len(setups) && err == nil; row++ {
			err = corpus.ReadJSON(base(b, row)+".json", &reviews[row])
		}
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		for row, r := range reviews {
			rows[row] = append(rows[row], r)
		}
	}
	printReviews(out, setups, rows)
	return stopped
}

// review writes base.json, and the dialogue to base.jsonl.
func (c *collector) review(ctx context.Context, b corpus.Bug, s setup, base string) error {
	if err := os.MkdirAll(filepath.Dir(base), 0o755); err != nil {
		return err
	}
	var env []string
	flags := []string{"--changes", "off", "--transcript", base + ".jsonl"}
	if s.model != noModel {
		env, flags = []string{"AGENTFL_MODEL=" + s.model}, append(flags, "--pipeline", s.pipeline)
	}
	// Answers from the product's cache would cost nothing, and leave no line in the dialogue.
	kept, _ := filepath.Glob(c.path("cache", string(corpus.Traced), "answers-*"))
	for _, dir := range kept {
		_ = os.RemoveAll(dir) // Another job may be writing there, but only of its own bug.
	}
	shortlisted := func() bool { return false }
	if s.scripted {
		answer, err := c.answer(b)
		if err != nil {
			return err
		}
		behavior := scripts[s.model](answer)
		server := fakemodel.Start(func(r fakemodel.Request) string {
			time.Sleep(30 * time.Millisecond) // Instant answers would make concurrent requests look sequential.
			return behavior(r)
		})
		defer server.Close()
		shortlisted = func() bool { return server.Shortlisted(answer) }
		// The user's key is not for this server.
		env = []string{"AGENTFL_MODEL=scripted-" + s.model, "AGENTFL_BASE_URL=" + server.URL, "AGENTFL_API_KEY=", "OPENAI_API_KEY="}
	}
	start := time.Now()
	result, err := c.locate(ctx, b, corpus.Traced, env, flags...)
	if err != nil {
		return err
	}
	r := review{Version: reviewVersion, Usage: result.Usage, Seconds: time.Since(start).Seconds(), Shortlisted: shortlisted()}
	r.Place = b.PlaceIn(result, func(s localizer.Suspect) float64 { return -float64(s.Rank) })
	transcript, err := os.Open(base + ".jsonl")
	if err != nil {
		return err
	}
	defer transcript.Close()
	if err := r.count(transcript); err != nil {
		return fmt.Errorf("%s: %w", transcript.Name(), err)
	}
	if r.Sequence > 0 && r.Answers == 0 {
		return fmt.Errorf("the model never answered: %q", result.Warnings)
	}
	return save(base+".json", r)
}

// answer names the bug's method as the product does. It is empty if the method is no suspect.
func (c *collector) answer(b corpus.Bug) (fakemodel.Method, error) {
	result, err := c.store.Result(b, corpus.Traced)
	for _, fault := range result.Faults {
		if i := slices.IndexFunc(fault.Suspects, b.Is); i >= 0 {
			s := fault.Suspects[i]
			return fakemodel.Method{Label: s.Label, Class: s.Class, Path: s.Path, Line: s.Line}, nil
		}
	}
	return fakemodel.Method{}, err
}

func (r *review) count(transcript io.Reader) error {
	depths, answered := map[int]int{}, 0
	for decoder := json.NewDecoder(transcript); decoder.More(); {
		var record struct {
			ID, Status    int
			URL, Rejected string
		}
		if err := decoder.Decode(&record); err != nil {
			return err
		}
		switch {
		case record.Rejected != "":
			r.Rejected++
		case record.URL != "":
			depths[record.ID] = answered + 1
			r.Sequence = max(r.Sequence, answered+1)
		case record.Status == 200:
			r.Answers++
			answered = max(answered, depths[record.ID])
		}
	}
	return nil
}
