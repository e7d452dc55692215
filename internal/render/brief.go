package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// A brief is read by a model, which pays for each word and can ask for more.
const (
	briefFaults    = 3
	briefSuspects  = 5
	briefFacts     = 2
	briefWarnings  = 3
	briefDiffLines = 40
)

// Brief is a result in about a screen, with likely secrets masked. Its fields are those of a result's JSON.
type Brief struct {
	Version     int                    `json:"version"`
	Status      localizer.Status       `json:"status"`
	Outdated    bool                   `json:"outdated,omitempty"`
	Tests       localizer.TestCounts   `json:"tests"`
	BuildErrors []localizer.BuildError `json:"buildErrors,omitempty"`
	Faults      []BriefFault           `json:"faults"`
	MoreFaults  int                    `json:"moreFaults,omitempty"`
	Warnings    []string               `json:"warnings,omitempty"`
}

// BriefFault is a fault with its first tests and suspects. Number counts from 1 among all the faults.
type BriefFault struct {
	Number        int                    `json:"number"`
	FailedTests   []localizer.FailedTest `json:"failedTests"`
	MoreTests     int                    `json:"moreTests,omitempty"`
	RootCause     *localizer.RootCause   `json:"rootCause,omitempty"`
	Guess         bool                   `json:"guess"`
	Unexplained   float64                `json:"unexplained"`
	Proof         *localizer.Proof       `json:"proof,omitempty"`
	EditsInnocent bool                   `json:"editsInnocent,omitempty"`
	Suspects      []BriefSuspect         `json:"suspects"`
}

// BriefSuspect is a suspect with its marked lines. Proved is set if its fault's proof touches it.
type BriefSuspect struct {
	Rank       int      `json:"rank"`
	Label      string   `json:"label"`
	Path       string   `json:"path"`
	Line       int      `json:"line"`
	Confidence float64  `json:"confidence"`
	Proved     bool     `json:"proved,omitempty"`
	Edit       []string `json:"edit,omitempty"`
	Code       []string `json:"code,omitempty"`
	Values     []string `json:"values,omitempty"`
	Facts      []string `json:"facts,omitempty"`
}

// Briefly gives a result's largest faults, or with a number from 1 that fault alone, as data and as text.
func Briefly(full *localizer.Result, number int, mask func(string) string) (Brief, string) {
	shown := ShownFaults(full.Faults, briefFaults)
	if number > 0 {
		shown = []int{number - 1}
	}
	r := shortened(full, shown, mask)
	b := Brief{
		Version: r.Version, Status: r.Status, Outdated: r.Outdated, Tests: r.Tests, BuildErrors: r.BuildErrors[:min(len(r.BuildErrors), shownErrors)],
		Faults: []BriefFault{}, MoreFaults: len(r.Faults) - len(shown), Warnings: r.Warnings,
	}
	t := terminal{sources: sourcesOf(r)}
	t.status(r)
	for _, i := range shown {
		if t.fault(r, i); provesAPart(&r.Faults[i]) {
			t.diff("This much of the undo is enough:", r.Faults[i].Proof.Diff)
		}
		b.Faults = append(b.Faults, briefFault(&r.Faults[i], i+1, t.sources))
	}
	if b.MoreFaults > 0 {
		t.line(fmt.Sprintf("\nNot shown: %s. Ask for a fault by its number, from 1 to %d.", otherFaults(r.Faults, shown), len(r.Faults)))
	}
	if len(r.Faults) > 0 {
		t.line("\n" + Evidence(r))
	}
	for _, warning := range r.Warnings {
		t.line("Warning: " + warning)
	}
	return b, t.String()
}

// provesAPart reports whether a fault's undo is smaller than the edits that its suspects show.
func provesAPart(f *localizer.Fault) bool {
	if f.Proof == nil || f.Proof.Kind != localizer.ProofUndo {
		return false
	}
	changes := func(diff string) int { return strings.Count(diff, "\n+") + strings.Count(diff, "\n-") }
	edited := 0
	for _, s := range f.Suspects {
		if s.Proof != nil {
			edited += changes(s.Edit)
		}
	}
	return changes(f.Proof.Diff) < edited
}

// shortened returns a copy whose shown faults are masked, and cut to their share of a screen.
func shortened(full *localizer.Result, shown []int, mask func(string) string) *localizer.Result {
	r := *full
	r.Faults, r.BuildErrors, r.Warnings = slices.Clone(r.Faults), MaskedErrors(r.BuildErrors, mask), nil
	for _, warning := range full.Warnings[:min(len(full.Warnings), briefWarnings)] {
		r.Warnings = append(r.Warnings, safe.Line(mask(warning), messageLimit))
	}
	for _, i := range shown {
		f := &r.Faults[i]
		f.FailedTests = slices.Clone(f.FailedTests)
		for j, test := range f.FailedTests[:min(len(f.FailedTests), shownTests)] {
			f.FailedTests[j] = MaskedTest(test, mask)
		}
		if f.RootCause != nil {
			f.RootCause = &localizer.RootCause{Type: f.RootCause.Type, Message: safe.Line(mask(f.RootCause.Message), errorLimit)}
		}
		room := max(briefSuspects/len(shown), 2)
		// What is proved leaves little to say of the others.
		if proved := slices.IndexFunc(f.Suspects, func(s localizer.Suspect) bool { return s.Proof == nil }); proved > 0 {
			room = min(room, proved+2)
		}
		f.Suspects = slices.Clone(f.Suspects[:min(len(f.Suspects), room)])
		for j := range f.Suspects {
			shorten(&f.Suspects[j], mask)
		}
	}
	return &r
}

func shorten(s *localizer.Suspect, mask func(string) string) {
	facts, lines := briefFacts, shownLines/2
	if s.Rank == 1 || s.Proof != nil {
		facts, lines = 2*briefFacts, shownLines
	}
	s.SuspectLines = s.SuspectLines[:min(len(s.SuspectLines), lines)]
	s.Facts, s.Values = slices.Clone(s.Facts[:min(len(s.Facts), facts)]), slices.Clone(s.Values)
	for i, fact := range s.Facts {
		s.Facts[i] = safe.Line(mask(fact), messageLimit)
	}
	for i, v := range s.Values {
		s.Values[i].Variables = MaskedVariables(v.Variables, mask)
	}
}

func briefFault(f *localizer.Fault, number int, src sources) BriefFault {
	b := BriefFault{
		Number: number, FailedTests: f.FailedTests[:min(len(f.FailedTests), shownTests)], MoreTests: max(len(f.FailedTests)-shownTests, 0),
		RootCause: f.RootCause, Guess: f.Guess, Unexplained: f.Unexplained, EditsInnocent: f.EditsInnocent, Suspects: []BriefSuspect{},
	}
	if f.Proof != nil {
		b.Proof = &localizer.Proof{Kind: f.Proof.Kind, Diff: firstLines(f.Proof.Diff, briefDiffLines)}
	}
	for _, s := range f.Suspects {
		quote := BriefQuote(&s, src.reader(s.Path), shownLines, codeLimit)
		for i, line := range quote.Lines {
			quote.Lines[i] = safe.Line(line, codeLimit)
		}
		b.Suspects = append(b.Suspects, BriefSuspect{s.Rank, s.Label, s.Path, s.Line, s.Confidence, s.Proof != nil, quote.Diff(), quote.Lines, ValueLines(&s), s.Facts})
	}
	return b
}

func firstLines(text string, limit int) string {
	lines := slices.Collect(strings.Lines(text))
	if len(lines) <= limit {
		return text
	}
	return strings.Join(lines[:limit], "") + "… and " + Count(len(lines)-limit, "more line") + "\n"
}

// MaskedTest masks and cuts what a test may have taken from its data.
func MaskedTest(test localizer.FailedTest, mask func(string) string) localizer.FailedTest {
	test.Name, test.Message = mask(test.Name), safe.Line(mask(test.Message), messageLimit)
	return test
}

// MaskedErrors returns a masked copy. A compiler quotes the line that it rejects.
func MaskedErrors(errors []localizer.BuildError, mask func(string) string) []localizer.BuildError {
	errors = slices.Clone(errors)
	for i, e := range errors {
		errors[i].Message = safe.Line(mask(e.Message), errorLimit)
	}
	return errors
}

// MaskedVariables returns a masked copy.
func MaskedVariables(variables []localizer.Variable, mask func(string) string) []localizer.Variable {
	variables = slices.Clone(variables)
	for i, v := range variables {
		variables[i].Value = mask(v.Value)
	}
	return variables
}
