package trace

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// namesakes are the traces that one name in a report may stand for. There can be thousands, so
// they are filed by all that tells them apart, and a choice looks at few.
type namesakes struct {
	traces []*Trace
	rows   []*row // by place in traces
	taken  map[*Trace]bool
	// queues hold places in traces, in order.
	queues  map[queue][]int
	methods map[string]bool
}

// queue names the traces with one outcome. If method or value is set, they have that too.
type queue struct {
	outcome       Outcome
	method, value string
}

// noValue files the traces that no value of a row tells from others. It cannot be a value.
const noValue = ","

func newNamesakes(traces []*Trace, taken map[*Trace]bool) *namesakes {
	n := &namesakes{traces: traces, rows: make([]*row, len(traces)), taken: taken, queues: map[queue][]int{}, methods: map[string]bool{}}
	counts := map[string]int{}
	for i, t := range traces {
		n.rows[i] = rowOf(t.names())
		for _, value := range n.rows[i].values() {
			counts[value]++
		}
	}
	for i, t := range traces {
		rarest := noValue
		if values := n.rows[i].values(); len(values) > 0 {
			rarest = slices.MinFunc(values, func(a, b string) int { return counts[a] - counts[b] })
		}
		n.methods[t.Method] = true
		for _, q := range [...]queue{{t.Outcome, "", ""}, {t.Outcome, "", rarest}, {t.Outcome, t.Method, ""}, {t.Outcome, t.Method, rarest}} {
			n.queues[q] = append(n.queues[q], i)
		}
	}
	return n
}

var allOutcomes = []Outcome{Passed, Failed, Skipped, Unfinished}

// best returns the first free trace that fits the test most, or nil. To be on the test's stack
// counts more than to have ended as it did.
func (n *namesakes) best(test testrun.Test) *Trace {
	var onStack []string
	for method := range methodsOnStack(test) {
		if n.methods[method] && !slices.Contains(onStack, method) {
			onStack = append(onStack, method)
		}
	}
	name := newRowName(test.Name)
	for _, methods := range [][]string{onStack, {""}} {
		for _, outcomes := range [][]Outcome{outcomesLike(test.Status), allOutcomes} {
			if i := n.first(name, methods, outcomes); i < len(n.traces) {
				return n.traces[i]
			}
		}
	}
	return nil
}

// first returns the first place of a free trace that has one of the methods and outcomes and fits
// the name, or else len(n.traces).
func (n *namesakes) first(name rowName, methods []string, outcomes []Outcome) int {
	values := []string{""}
	if name.values != nil {
		values = append([]string{noValue}, name.values...)
	}
	first := len(n.traces)
	for _, method := range methods {
		for _, outcome := range outcomes {
			for _, value := range values {
				for _, i := range n.fromFirstFree(queue{outcome, method, value}) {
					if i >= first {
						break
					}
					if n.rows[i].fits(name) && !n.taken[n.traces[i]] {
						first = i
					}
				}
			}
		}
	}
	return first
}

// fromFirstFree drops the taken traces at the queue's head for good, and returns the rest.
func (n *namesakes) fromFirstFree(q queue) []int {
	places := n.queues[q]
	for len(places) > 0 && n.taken[n.traces[places[0]]] {
		places = places[1:]
		n.queues[q] = places
	}
	return places
}

func outcomesLike(status testrun.Status) []Outcome {
	switch status {
	case testrun.Failed:
		return []Outcome{Failed, Unfinished}
	case testrun.Skipped:
		return []Outcome{Skipped}
	default:
		return []Outcome{Passed}
	}
}
