package trace

import (
	"cmp"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// keptCalls is how many calls of a method a Detail holds.
const keptCalls = 3

func (r *reader) details(j *jvm, d *decoder) {
	s := j.scopes[d.number()]
	j.lastDetails = nil
	// A test that ends while its JVM exits has two records.
	if s == nil || s.details == nil && !r.quota.take(s.class) {
		return
	}
	details := make([]methodDetail, 0, d.count())
	for range cap(details) {
		site, detail := j.sites[d.number()], j.detail(d)
		j.lastDetails = append(j.lastDetails, detail)
		if site != nil && detail.Count > 0 {
			details = append(details, methodDetail{site.method, detail})
		}
	}
	if !d.bad {
		s.details, s.loadedSoFar = details, j.loads
	}
}

func (j *jvm) detail(d *decoder) *Detail {
	detail := &Detail{Count: d.number(), First: d.number(), Last: d.number()}
	for range d.count() {
		if caller := j.sites[d.number()]; caller != nil {
			detail.Callers = append(detail.Callers, &caller.method.Method)
		}
	}
	calls := d.count()
	detail.Calls = slices.Grow(detail.Calls, min(calls, keptCalls))
	for range calls {
		var arguments []string
		for range d.count() {
			arguments = append(arguments, d.text())
		}
		detail.Calls = append(detail.Calls, evidence.Call{Arguments: arguments, Returned: d.text(), Threw: d.text(), End: d.number()})
	}
	return detail
}

// stacks completes the details of the record before it.
func (j *jvm) stacks(d *decoder) {
	details := j.lastDetails
	if j.lastDetails = nil; len(details) == 0 {
		return
	}
	frames := make([]Frame, d.count())
	// A caller comes before its callees. One that does not was too far out for them.
	among := func(known int) *Frame {
		if n := d.number(); n > 0 && n <= int64(known) {
			return &frames[n-1]
		}
		return nil
	}
	for i := range frames {
		site := j.sites[d.number()]
		if site == nil {
			d.fail()
			return
		}
		frames[i] = Frame{&site.method.Method, int32(d.number() & 0xFFFF), among(i)}
	}
	if d.count() != len(details) {
		d.fail()
		return
	}
	for _, detail := range details {
		detail.Stack = among(len(frames))
	}
}

// end orders the call that Stack is of.
func (d *Detail) end() int64 {
	if len(d.Calls) == 0 {
		return d.Last
	}
	return d.Calls[len(d.Calls)-1].End
}

// mergeDetails adds a, which may be nil, to b.
func mergeDetails(a, b *Detail) *Detail {
	if a != nil {
		if a.end() > b.end() {
			b.Stack = a.Stack
		}
		// A hot method's last calls are not known, and earlier ones must not pass for them.
		unknown := len(a.Calls) == 0 && a.Last > b.Last || len(b.Calls) == 0 && b.Last > a.Last
		if b.Calls = append(b.Calls, a.Calls...); unknown {
			b.Calls = nil
		}
		b.Count, b.First, b.Last = a.Count+b.Count, min(a.First, b.First), max(a.Last, b.Last)
		b.Callers = append(b.Callers, a.Callers...)
	}
	slices.SortFunc(b.Callers, compareMethods)
	b.Callers = slices.Compact(b.Callers)
	slices.SortStableFunc(b.Calls, func(x, y evidence.Call) int { return cmp.Compare(x.End, y.End) })
	b.Calls = b.Calls[max(0, len(b.Calls)-keptCalls):]
	return b
}
