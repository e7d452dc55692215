// Package agents has a model review ranked suspects, as the agents of AgentFL.
//
// Two pipelines share the program analysis (analysis.go), the prompts and the state ([inquiry]).
// paper.go runs the seven tasks as they were published. full.go starts from the evidence, and
// repair.go has its fixes tried.
package agents

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// Source is the project as the agents read it.
type Source interface {
	code.Source
	Files() []code.File
	File(path string) (code.File, bool)
	Text(path string) string
}

// Team is the agents, with their model and the source that they read.
type Team struct {
	Client *llm.Client
	Source Source
	// TestData holds the paths of the files, other than source, that only tests read.
	TestData []string
	// Pipeline is "full", the default, or "paper", which wants one fault that holds all failures.
	Pipeline string
	// Votes multiplies the comparisons of the best candidates; 0 gives one.
	Votes int
	// Chosen, if set, is a suspect that the user wants reviewed. Only the faults that rank it best are.
	Chosen *code.Element
	// Watch, if set, runs a test of a fault for the values in an element. It is called concurrently.
	Watch func(ctx context.Context, fault int, e *code.Element) []evidence.Values
	// Progress, if set, is never called concurrently. reviews is nil unless there is news.
	Progress func(message string, reviews []Review)
}

// Review returns a review for each fault. used tells whether any answer counted. Once ctx has ended
// it returns what it has, with no warning about that.
func (t Team) Review(ctx context.Context, faults []rank.Fault) (reviews []Review, used bool, warnings []string) {
	r := &run{Team: t, faults: faults, reviews: make([]Review, len(faults)), notes: make([]string, len(faults))}
	pipeline := r.full
	switch t.Pipeline {
	case "", "full":
	case "paper":
		pipeline = r.paper
	default:
		return r.reviews, false, []string{fmt.Sprintf("There is no pipeline %q, so no model was asked: use full or paper.", t.Pipeline)}
	}
	defer r.tellWaits(ctx)()
	t.Client.LearnContext(ctx)

	// A small budget should finish the largest faults, not start them all.
	order := r.wanted(largestFirst(faults))
	r.each(len(order), min(max(t.Client.Budget()/faultTokens, 1), 4), func(i int) {
		if f := faults[order[i]]; len(f.Suspects) > 0 && len(f.Failures) > 0 && ctx.Err() == nil && !r.exhausted() {
			pipeline(ctx, order[i], f)
		}
	})
	if ctx.Err() != nil {
		return r.reviews, r.used, nil
	}
	return r.reviews, r.used, r.warnings()
}

// tellWaits has long waits for the model told of, until stop is called.
func (r *run) tellWaits(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var teller sync.WaitGroup
	teller.Go(func() { r.Client.TellWaits(ctx, r.say) })
	return func() {
		cancel()
		teller.Wait()
	}
}

// wanted keeps the faults that rank the chosen suspect best, or all if none has it.
func (r *run) wanted(order []int) []int {
	places := mapped(r.faults, func(f rank.Fault) int { return placeOf(f.Suspects, r.Chosen) })
	ranked := filtered(places, func(place int) bool { return place >= 0 })
	if len(ranked) == 0 {
		return order
	}
	return filtered(order, func(i int) bool { return places[i] == slices.Min(ranked) })
}

func largestFirst(faults []rank.Fault) []int {
	order := make([]int, len(faults))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(faults[b].Failures) - len(faults[a].Failures) })
	return order
}

// run is the state of one call of [Team.Review] or [Team.Repair].
type run struct {
	Team
	faults []rank.Fault

	mu      sync.Mutex // guards the rest, and calls of Progress
	reviews []Review
	// notes holds a warning for each fault, or "".
	notes      []string
	used       bool
	serverDown error
	overBudget bool
	unusable   []string
}

// exhausted reports whether the model can be asked no more.
func (r *run) exhausted() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.overBudget || r.serverDown != nil
}

// update changes a fault's review, and shows the reviews once any answer has counted.
func (r *run) update(fault int, message string, change func(*Review)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Those handed out before must stay as they were.
	review, opinions := &r.reviews[fault], map[*code.Element]Opinion{}
	maps.Copy(opinions, review.Opinions)
	review.Opinions = opinions
	change(review)
	if r.Progress != nil && r.used {
		r.Progress(message, slices.Clone(r.reviews))
	}
}

// noteOpinion adds a model's opinion of an element to a fault's review.
func (r *run) noteOpinion(fault int, e *code.Element, opinion Opinion) {
	if opinion.Verdict != Unreviewed {
		r.update(fault, "Reviewed "+e.String(), func(review *Review) { review.Opinions[e] = opinion })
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
