package localizer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/agents"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// These keep an account to about a screen.
const (
	accountLines   = 60
	accountTests   = 5
	accountCallees = 15
	accountFrames  = 10
	accountOutput  = 1000
)

// Masker returns a function that hides likely secrets in what the tests printed or passed around.
func (s *Snapshot) Masker() func(string) string {
	var footprints []*evidence.Footprint
	seen := map[*evidence.Footprint]bool{}
	for _, f := range s.evidence.Failures {
		if !seen[f.Footprint] {
			seen[f.Footprint], footprints = true, append(footprints, f.Footprint)
		}
	}
	values := agents.SecretValues(s.index, footprints)
	return func(text string) string { return secret.Mask(values.Replace(text)) }
}

// Explain gives an account of a suspect by its rank, as "#2" or with its fault "#3.2"; of a method or a
// test by the end of its name; or of what stands at "PATH:LINE". test chooses the test whose run of a
// method is told, and may be empty.
func (s *Snapshot) Explain(ctx context.Context, name, test string) (*Account, error) {
	e, t, err := s.subject(name)
	if err != nil {
		return nil, err
	}
	a := accountant{Snapshot: s, Account: &Account{Version: ResultVersion}, mask: s.Masker()}
	if t != nil {
		a.Label = strings.Trim(t.Class+"."+t.Name, ".")
		a.follow(t)
		a.addFailure()
	}
	if e == nil {
		return a.Account, nil
	}
	a.Label, a.Path, a.Line = e.String(), e.Path, e.Line
	if err := a.addStanding(ctx, e); err != nil {
		return nil, err
	}
	if t == nil && e.HasBody() {
		if err := a.addWitnesses(e, test); err != nil {
			return nil, err
		}
	}
	a.addCode(e)
	a.addCalls(e, t != nil)
	return a.Account, nil
}

// accountant fills in an account.
type accountant struct {
	*Snapshot
	*Account
	mask func(string) string
	// trace and failure are of the account's test. Either may be nil.
	trace   *evidence.Trace
	failure *evidence.Failure
}

func (a *accountant) follow(t *gather.Test) {
	if i := slices.Index(a.suite.Failed(), t); i >= 0 {
		a.failure = a.evidence.Failures[i]
	}
	a.trace = t.Trace(a.records)
	a.Test = &TestRun{Class: t.Class, Name: a.mask(t.Name), Status: t.Status.String(), Traced: a.trace != nil}
}

func (a *accountant) addFailure() {
	if a.failure == nil {
		return
	}
	for _, thrown := range a.failure.Chain {
		a.Test.Thrown = append(a.Test.Thrown, RootCause{thrown.Type, a.mask(thrown.Message)})
	}
	// The root cause's frames lie inside those of what wraps it.
	for _, frames := range slices.Backward(a.failure.Frames) {
		for _, frame := range frames {
			if step := stepOf(frame.Element, frame.Line); len(a.Test.Stack) < accountFrames && !slices.Contains(a.Test.Stack, step) {
				a.Test.Stack = append(a.Test.Stack, step)
			}
		}
	}
	output := []rune(strings.TrimSpace(a.mask(a.failure.Output)))
	a.Test.Output = string(output[max(len(output)-accountOutput, 0):])
}

// addStanding takes the fault that ranks the element best.
func (a *accountant) addStanding(ctx context.Context, e *code.Element) error {
	var best rank.Suspect
	for i, f := range a.faults {
		ranking := a.reviewOf(i).Order(f.Suspects)
		if at := slices.IndexFunc(ranking, func(s rank.Suspect) bool { return s.Element == e }); at >= 0 && (a.Standing == nil || at+1 < a.Standing.Rank) {
			best, a.Standing = ranking[at], &Standing{Fault: i + 1, Rank: at + 1, Confidence: rounded(ranking[at].Confidence)}
		}
	}
	if a.Standing == nil {
		return nil
	}
	f, shown := a.faults[a.Standing.Fault-1], Fault{Suspects: make([]Suspect, 1)}
	accounts, err := f.Explain(ctx, []*code.Element{e})
	if err != nil {
		return err
	}
	s := &shown.Suspects[0]
	s.add(accounts[0])
	a.addTrials(&shown, f, []rank.Suspect{best})
	a.Standing.Facts, a.Standing.Edit, a.Standing.Proof = a.masked(s.Facts), a.evidence.Edits[e].Diff, s.Proof
	a.Standing.CallPath, a.Standing.CallPathInSource = s.CallPath, s.CallPathInSource
	return nil
}

// addWitnesses also chooses the account's test: one of the name, or else the failed one that tells most.
func (a *accountant) addWitnesses(e *code.Element, name string) error {
	w := &Witnesses{}
	var witnesses []*gather.Test
	for _, t := range a.suite.Tests {
		trace := t.Trace(a.records)
		if trace == nil && t.Status != testrun.Skipped {
			w.Untraced++
		}
		if runOf(trace, e) == nil {
			continue
		}
		n, names := &w.Passed, &w.PassedTests
		if t.Status == testrun.Failed {
			n, names = &w.Failed, &w.FailedTests
		}
		if *n++; *n <= accountTests {
			*names = append(*names, a.mask(t.Class+"."+t.Name))
		}
		witnesses = append(witnesses, t)
	}
	a.RanBy = w
	if name != "" {
		t := testCalled(witnesses, name)
		if t == nil {
			return errorOf(ErrNoInput, "no test called %q is known to run %s", name, e)
		}
		a.follow(t)
		return nil
	}
	var chosen *gather.Test
	for i, t := range a.suite.Failed() {
		if f := a.evidence.Failures[i]; runOf(f.Trace, e) != nil && (chosen == nil || slices.Contains(f.Watched, e)) {
			if chosen = t; slices.Contains(f.Watched, e) {
				break
			}
		}
	}
	if chosen != nil {
		a.follow(chosen)
	}
	return nil
}

func (a *accountant) addCode(e *code.Element) {
	mask := secret.MaskTokens
	if e.InFile() {
		mask = secret.MaskSetting
	}
	values := map[int]string{}
	if a.failure != nil {
		for _, v := range a.valuesIn(e, []*evidence.Failure{a.failure}) {
			values[v.Line] = a.mask(v.String())
		}
	}
	run := cmp.Or(runOf(a.trace, e), &evidence.Run{})
	for i, text := range strings.Split(secret.MaskKeys(a.index.Code(e)), "\n") {
		line := e.StartLine + i
		a.Code = append(a.Code, CodeLine{line, mask(text), slices.Contains(run.Lines, int32(line)), values[line]})
	}
	distance := func(l CodeLine) int {
		nearest := max(l.Line-e.Line, e.Line-l.Line)
		for _, ran := range run.Lines {
			nearest = min(nearest, max(l.Line-int(ran), int(ran)-l.Line))
		}
		return nearest
	}
	slices.SortStableFunc(a.Code, func(x, y CodeLine) int { return distance(x) - distance(y) })
	a.Code = a.Code[:min(len(a.Code), max(accountLines, len(run.Lines)+1))]
	slices.SortFunc(a.Code, func(x, y CodeLine) int { return x.Line - y.Line })
}

func (a *accountant) addCalls(e *code.Element, isTest bool) {
	if a.trace == nil {
		return
	}
	if run := runOf(a.trace, e); run != nil && run.Detail != nil && !isTest {
		a.Own = new(a.use(run, len(run.Detail.Calls)))
		for _, caller := range run.Detail.Callers {
			a.Callers = append(a.Callers, stepOf(caller, 0))
		}
	}
	all := isTest && !a.trace.Detailed()
	callees := slices.DeleteFunc(slices.Clone(a.trace.Runs), func(r *evidence.Run) bool {
		if all {
			return r.Element.Test || r.InitOnly
		}
		return r.Detail == nil || !slices.Contains(r.Detail.Callers, e)
	})
	if !all {
		slices.SortFunc(callees, func(x, y *evidence.Run) int { return cmp.Compare(x.Detail.First, y.Detail.First) })
	}
	// The last are nearest to the failure.
	a.MoreCallees = max(len(callees)-accountCallees, 0)
	for _, run := range callees[a.MoreCallees:] {
		a.Callees = append(a.Callees, a.use(run, 1))
	}
}

func (a *accountant) use(run *evidence.Run, calls int) Use {
	use := Use{Step: stepOf(run.Element, 0)}
	if d := run.Detail; d != nil {
		use.Count = d.Count
		for _, call := range d.Calls[max(len(d.Calls)-calls, 0):] {
			use.Last = append(use.Last, Call{a.masked(call.Arguments), a.mask(call.Returned), call.Threw})
		}
	}
	return use
}

func (a *accountant) masked(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = a.mask(text)
	}
	return out
}

// runOf takes a nil trace too.
func runOf(trace *evidence.Trace, e *code.Element) *evidence.Run {
	if trace != nil {
		if i := slices.IndexFunc(trace.Runs, func(r *evidence.Run) bool { return r.Element == e }); i >= 0 {
			return trace.Runs[i]
		}
	}
	return nil
}
