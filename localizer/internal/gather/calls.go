package gather

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

const (
	// A suspending function takes a continuation last, and returns a marker when it pauses.
	suspendingEnd = "Lkotlin/coroutines/Continuation;)Ljava/lang/Object;"
	paused        = "CoroutineSingletons.COROUTINE_SUSPENDED"
)

// callsOf returns how often the source called a method, and the last calls. A suspending function is
// entered again after each pause, with zeros for its arguments, so the pieces of a call are joined.
func callsOf(m *trace.Method, d *trace.Detail) (count int64, calls []evidence.Call) {
	kept := d.Calls
	if strings.HasSuffix(m.Class, "$DefaultImpls") || strings.HasSuffix(m.Name, "$suspendImpl") {
		// The body was moved to a static method, which takes the object first.
		kept = slices.Clone(kept)
		for i, call := range kept {
			kept[i].Arguments = call.Arguments[min(1, len(call.Arguments)):]
		}
	}
	if !strings.HasSuffix(m.Descriptor, suspendingEnd) {
		return d.Count, kept
	}
	// It is resumed with a continuation whose class is named after it.
	name, _, _ := strings.Cut(strings.TrimSuffix(m.Name, "$suspendImpl"), "-")
	var waiting []evidence.Call
	count = d.Count
	for _, call := range kept {
		last := len(call.Arguments) - 1
		if last < 0 {
			continue
		}
		_, number, isOwn := strings.Cut(call.Arguments[last], "$"+name+"$")
		resumed := isOwn && number == "1"
		call.Arguments = slices.Clip(call.Arguments[:last])
		if resumed {
			count--
			// With several in progress, or its start no longer kept, the call's arguments are not known.
			if len(waiting) != 1 || d.Count > int64(len(d.Calls)) {
				continue
			}
			call.Arguments, waiting = waiting[0].Arguments, nil
		}
		if call.Returned == paused {
			waiting = append(waiting, call)
		} else {
			calls = append(calls, call)
		}
	}
	return max(count, 1), calls
}
