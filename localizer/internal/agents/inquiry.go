package agents

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// inquiry is what both pipelines know of one set of failures.
type inquiry struct {
	*run
	failures []*evidence.Failure
	// footprints holds those of the failures, each once.
	footprints []*evidence.Footprint
	// names changes only between a pipeline's concurrent steps.
	names   map[*code.Element]string
	secrets *strings.Replacer

	behavior string
	causes   []string
	// class is the one to search, or nil.
	class       *code.Class
	classReason string
}

func (r *run) inquire(failures []*evidence.Failure, names map[*code.Element]string) *inquiry {
	footprints := distinct(mapped(failures, func(f *evidence.Failure) *evidence.Footprint { return f.Footprint }))
	return &inquiry{run: r, failures: failures, footprints: footprints, names: names, secrets: SecretValues(r.Source, footprints)}
}

// report copies the account of the failures into a review.
func (q *inquiry) report(review *Review) {
	review.Behavior, review.Causes, review.SuspiciousClass, review.ClassReason = q.behavior, q.causes, q.class, q.classReason
}

// named returns the method that an answer chose. The schema allows no other name.
func (q *inquiry) named(methods []*code.Element, name string) *code.Element {
	return methods[slices.IndexFunc(methods, func(m *code.Element) bool { return q.names[m] == name })]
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
