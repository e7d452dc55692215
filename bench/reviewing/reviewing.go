// Package reviewing measures how a model's review changes the rankings of a benchmark, and what it costs.
package reviewing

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
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	noModel       = "none"
	reviewVersion = 2
	// timeout leaves room for a slow model.
	timeout = 2 * time.Hour
)

// Case is a bug whose tests have run.
type Case struct {
	ID string
	// Locate runs the product with no kept answers, and with more variables and flags.
	Locate func(ctx context.Context, env, flags []string) (*localizer.Result, error)
	// Place finds the bug in a result, by the ranks.
	Place func(*localizer.Result) corpus.Place
	Truth func() (Truth, error)
}

// Truth is where a bug is.
type Truth struct {
	// Suspects hold it. There are none if the evidence offers none.
	Suspects []localizer.Suspect
	// Lines gives the text of the faulty lines by their numbers.
	Lines map[int]string
}

// ByRank scores suspects in the order of the result.
func ByRank(s localizer.Suspect) float64 { return -float64(s.Rank) }

// Trial compares no model and some pipelines.
type Trial struct {
	scripted, pipelines []string
	contextTokens       int
	again               bool
}

// review is what is kept of one case under one model and pipeline.
type review struct {
	Version int
	Place   corpus.Place
	Usage   localizer.Usage
	Seconds float64
	// Incomplete is set if the product warned that a question was not sent, or had no answer.
	Incomplete bool
	dialogue
}

// setup is a row of the table.
type setup struct {
	model, pipeline string
	scripted        bool
}

var scripts = map[string]func([]fakemodel.Method) fakemodel.Behavior{
	"yes":    func([]fakemodel.Method) fakemodel.Behavior { return fakemodel.Yes() },
	"no":     func([]fakemodel.Method) fakemodel.Behavior { return fakemodel.No() },
	"random": func([]fakemodel.Method) fakemodel.Behavior { return fakemodel.Random(1) },
	"oracle": func(faulty []fakemodel.Method) fakemodel.Behavior { return fakemodel.Knows(faulty...) },
}

// AddFlags lets a command choose the rows.
func (t *Trial) AddFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&t.scripted, "scripted", nil, "scripted models in place of a real one: yes, no, random, oracle")
	cmd.Flags().StringSliceVar(&t.pipelines, "pipelines", []string{"paper", "full"}, "pipelines to run")
	cmd.Flags().IntVar(&t.contextTokens, "context-tokens", 0, "size of the model's context; 0 leaves that to the product")
	cmd.Flags().BoolVar(&t.again, "again", false, "replace kept reviews, as is needed after a change to the product")
}

// Check reports flags that are wrong.
func (t *Trial) Check() error {
	_, err := t.setups()
	return err
}

func (t *Trial) setups() ([]setup, error) {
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

// Run keeps its reviews under dir, and prints the table of the cases that are done, also when it is interrupted.
func (t *Trial) Run(ctx context.Context, out io.Writer, dir string, jobs int, cases []Case) error {
	setups, err := t.setups()
	if err != nil {
		return err
	}
	// Each trial has its own row with no model, from the same build of the product as the other rows.
	dir = filepath.Join(dir, url.QueryEscape(fmt.Sprint(reviewVersion, setups[1:], t.contextTokens)))
	if t.again {
		err = os.RemoveAll(dir)
	}
	if err := errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	base := func(c Case, row int) string { return filepath.Join(dir, fmt.Sprintf("%s.%d", c.ID, row)) }
	stopped := corpus.Each(ctx, cases, func(c Case) string { return c.ID }, jobs, timeout, func(ctx context.Context, c Case) error {
		for row, s := range setups {
			if _, err := os.Stat(base(c, row) + ".json"); err == nil {
				continue
			}
			if err := t.review(ctx, c, s, base(c, row)); err != nil {
				return err
			}
		}
		return nil
	})
	rows := make([][]review, len(setups))
	for _, c := range cases {
		reviews := make([]review, len(setups))
		var err error
		for row := 0; row < len(setups) && err == nil; row++ {
			err = corpus.ReadJSON(base(c, row)+".json", &reviews[row])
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
func (t *Trial) review(ctx context.Context, c Case, s setup, base string) error {
	truth, err := c.Truth()
	if err != nil {
		return err
	}
	var env []string
	flags := []string{"--transcript", base + ".jsonl"}
	if s.model != noModel {
		env, flags = []string{"AGENTFL_MODEL=" + s.model}, append(flags, "--pipeline", s.pipeline)
	}
	if t.contextTokens > 0 {
		flags = append(flags, "--context-tokens", strconv.Itoa(t.contextTokens))
	}
	if s.scripted {
		behavior := scripts[s.model](truth.methods())
		server := fakemodel.Start(func(r fakemodel.Request) string {
			time.Sleep(100 * time.Millisecond) // Instant answers would make concurrent requests look sequential.
			return behavior(r)
		})
		defer server.Close()
		// The user's key is not for this server.
		env = []string{"AGENTFL_MODEL=scripted-" + s.model, "AGENTFL_BASE_URL=" + server.URL, "AGENTFL_API_KEY=", "OPENAI_API_KEY="}
	}
	start := time.Now()
	result, err := c.Locate(ctx, env, flags)
	if err != nil {
		return err
	}
	r := review{Version: reviewVersion, Place: c.Place(result), Usage: result.Usage, Seconds: time.Since(start).Seconds()}
	transcript, err := os.Open(base + ".jsonl")
	if err != nil {
		return err
	}
	defer transcript.Close()
	if r.dialogue, err = readDialogue(transcript, truth); err != nil {
		return fmt.Errorf("%s: %w", transcript.Name(), err)
	}
	if r.Sequence > 0 && r.Answers == 0 {
		return fmt.Errorf("the model never answered: %q", result.Warnings)
	}
	r.Incomplete = slices.ContainsFunc(result.Warnings, func(warning string) bool { return strings.HasPrefix(warning, "The review is incomplete") })
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return cache.WriteFile(base+".json", data)
}
