package agents

import (
	"fmt"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// inquiry is the search for the cause of one set of failures. It keeps each task's result for the
// later tasks. Only the pipeline writes to it, between its concurrent steps.
type inquiry struct {
	*run
	style    style
	failures []*evidence.Failure
	// footprints holds those of the failures, each once.
	footprints []*evidence.Footprint
	names      map[*code.Element]string
	secrets    *strings.Replacer

	behavior string                   // from task 1
	causes   []string                 // from task 2
	classes  []chosenClass            // from task 3, the likeliest first
	docs     map[*code.Element]string // from task 4
}

// suspect is an element with what was measured of it.
type suspect struct {
	Element *code.Element
	rank.Account
}

type chosenClass struct {
	class  *code.Class
	reason string
}

// style holds what the pipelines' prompts differ in. Sizes are in tokens, but for docChars.
type style struct {
	// evidence puts marks, facts and values into the prompts, and asks for a line and a fix.
	evidence bool
	// details are tried in turn until the failures fit their allowance.
	details                         []detail
	failures, helpers, code, rowDoc int
	docChars                        int
}

func (r *run) inquire(style style, failures []*evidence.Failure, names map[*code.Element]string) *inquiry {
	footprints := distinct(mapped(failures, func(f *evidence.Failure) *evidence.Footprint { return f.Footprint }))
	return &inquiry{
		run:        r,
		style:      style,
		failures:   failures,
		footprints: footprints,
		names:      names,
		secrets:    SecretValues(r.Source, footprints),
		docs:       map[*code.Element]string{},
	}
}

// report copies the results of tasks 1 to 3 into a review.
func (q *inquiry) report(review *Review) {
	review.Behavior, review.Causes = q.behavior, q.causes
	if len(q.classes) > 0 {
		review.SuspiciousClass, review.ClassReason = q.classes[0].class, q.classes[0].reason
	}
}

// nameMethods gives each method a name of its own for the model to choose by.
func nameMethods(methods []*code.Element) map[*code.Element]string {
	names := map[*code.Element]string{}
	count := map[string]int{}
	for _, m := range methods {
		if names[m] == "" {
			names[m] = m.String()
			count[names[m]]++
		}
	}
	taken := map[string]bool{}
	for _, m := range methods {
		if count[names[m]] > 1 {
			name := fmt.Sprintf("%s at %s:%d", names[m], m.Path, m.Line)
			if taken[name] {
				name = fmt.Sprintf("%s:%d", name, m.Column+1)
			}
			names[m], taken[name] = name, true
		}
	}
	return names
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func filtered[T any](items []T, keep func(T) bool) []T {
	var out []T
	for _, item := range items {
		if keep(item) {
			out = append(out, item)
		}
	}
	return out
}

// distinct drops repeats, and keeps the order.
func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return filtered(items, func(item T) bool {
		first := !seen[item]
		seen[item] = true
		return first
	})
}

func head[T any](items []T, n int) []T { return items[:min(max(n, 0), len(items))] }
