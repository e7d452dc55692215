// Package agents has a model review ranked suspects, as the four agents and seven tasks of AgentFL.
//
// AgentFL's four components are the program analysis (analysis.go), the prompt generator (prompt.go
// and prompts/), the result parser (the fields and checks in tasks.go, applied by package llm) and the
// state storage ([inquiry]). Two pipelines run on them: paper.go and full.go.
package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// Review is one use of the agents.
type Review struct {
	Client *llm.Client
	Source code.Source
	// Pipeline is "full", the default, or "paper", which wants one fault that holds all failures.
	Pipeline string
	// Votes multiplies the comparisons of the best candidates; 0 gives one.
	Votes int
	// Progress, if set, is never called concurrently. faults is nil or a fresh copy.
	Progress func(message string, faults []rank.Fault)
}

// Run never changes its input, and always returns a usable ranking. used tells whether any answer
// counted. Once ctx has ended it returns what it has, with no warning about that.
func (r Review) Run(ctx context.Context, faults []rank.Fault) (out []rank.Fault, used bool, warnings []string) {
	s := &run{Review: r, faults: clone(faults), notes: make([]string, len(faults))}
	pipeline := s.full
	switch r.Pipeline {
	case "", "full":
	case "paper":
		pipeline = s.paper
	default:
		return s.faults, false, []string{fmt.Sprintf("There is no pipeline %q, so no model was asked: use full or paper.", r.Pipeline)}
	}
	// A small budget should finish the first fault, not start them all.
	s.each(len(faults), min(max(r.Client.Budget()/faultTokens, 1), 4), func(i int) {
		if len(faults[i].Suspects) > 0 && len(faults[i].Failures) > 0 {
			pipeline(ctx, i, faults[i])
		}
	})
	if ctx.Err() != nil {
		return s.faults, s.used, nil
	}
	return s.faults, s.used, s.warnings()
}

// run is the state of one call of Run.
type run struct {
	Review

	mu     sync.Mutex // guards the rest, and calls of Progress
	faults []rank.Fault
	// notes holds a warning for each fault, or "".
	notes      []string
	used       bool
	serverDown error
	overBudget bool
	unusable   []string
}

// update changes a fault, and shows the result once any answer has counted.
func (r *run) update(fault int, message string, change func(*rank.Fault)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.faults[fault])
	if r.Progress != nil && r.used {
		r.Progress(message, clone(r.faults))
	}
}

func (r *run) say(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Progress != nil {
		r.Progress(message, nil)
	}
}

func (r *run) warn(fault int, warning string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes[fault] = warning
}

// record notes how a task ended, and reports whether it gave an answer.
func (r *run) record(task string, err error) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	var down *llm.ServerError
	switch {
	case err == nil:
		r.used = true
	case errors.As(err, &down):
		r.serverDown = err
	case errors.Is(err, llm.ErrBudget):
		r.overBudget = true
	default:
		r.unusable = append(r.unusable, task+": "+err.Error())
	}
	return err == nil
}

func (r *run) warnings() []string {
	var warnings []string
	outcome := "The review is incomplete"
	if !r.used {
		outcome = "The ranking was not reviewed"
	}
	if r.serverDown != nil {
		warnings = append(warnings, fmt.Sprintf("%s: %v.", outcome, r.serverDown))
	}
	if r.overBudget {
		warnings = append(warnings, fmt.Sprintf("%s: it needs more than its budget of %d tokens. Raise the token budget; answers already given are reused.", outcome, r.Client.Budget()))
	}
	if len(r.unusable) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: %d of the model's answers could not be used (%s). Try a larger model.", outcome, len(r.unusable), slices.Min(r.unusable)))
	}
	if err := r.Client.TranscriptErr(); err != nil {
		warnings = append(warnings, fmt.Sprintf("The transcript is incomplete: %v.", err))
	}
	for _, note := range r.notes {
		if note != "" && !slices.Contains(warnings, note) && (r.used || len(warnings) == 0) {
			warnings = append(warnings, note)
		}
	}
	return warnings
}

// each runs do for 0 to n-1, at most limit at a time, and waits. A panic costs one task, since no
// caller could recover from it on this goroutine.
func (r *run) each(n, limit int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(max(limit, 1))
	for i := range n {
		group.Go(func() error {
			defer func() {
				if cause := recover(); cause != nil {
					r.record("internal error", fmt.Errorf("%v", cause))
				}
			}()
			do(i)
			return nil
		})
	}
	_ = group.Wait()
}

// clone copies what the agents change in place.
func clone(faults []rank.Fault) []rank.Fault {
	faults = slices.Clone(faults)
	for i := range faults {
		faults[i].Suspects = slices.Clone(faults[i].Suspects)
	}
	return faults
}
