package mistakes

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	// In a file of more lines than this, to name over half of it is to name no place.
	largeFile = 30
	// Sure is the confidence from which an innocent suspect in first place misleads.
	Sure = 0.6
)

// Case is a mistake with what the product made of it in one setting.
type Case struct {
	Mistake Edit
	// Text is the mistake's file in the workspace, of which the mistake is lines First to Last.
	Text        []string
	First, Last int
	Result      *localizer.Result
}

// Fault returns the first of the faults with the most failed tests. It is empty if there is none.
func (c Case) Fault() localizer.Fault {
	if len(c.Result.Faults) == 0 {
		return localizer.Fault{}
	}
	return slices.MaxFunc(c.Result.Faults, func(a, b localizer.Fault) int { return len(a.FailedTests) - len(b.FailedTests) })
}

// Is reports whether the suspect is the cause.
func (c Case) Is(s localizer.Suspect) bool {
	if s.Path != c.Mistake.File {
		return false
	}
	start, end := c.start(s), max(s.Line, s.EndLine)
	return c.Marks(s) || start <= c.Last && c.First <= end && !c.isMost(end-start+1)
}

// Marks reports whether the suspect's marked lines hold a line of the mistake.
func (c Case) Marks(s localizer.Suspect) bool {
	return s.Path == c.Mistake.File && !c.isMost(len(s.SuspectLines)) &&
		slices.ContainsFunc(s.SuspectLines, func(line int) bool { return c.First <= line && line <= c.Last })
}

func (c Case) isMost(lines int) bool { return len(c.Text) > largeFile && 2*lines > len(c.Text) }

// start returns the line of a suspect's first annotation. A result gives only that of its name.
func (c Case) start(s localizer.Suspect) int {
	start := s.Line
	if !strings.HasSuffix(s.Path, ".java") || start > len(c.Text) {
		return start
	}
	open := 0
	for line := s.Line - 1; line >= 1; line-- {
		text := strings.TrimSpace(c.Text[line-1])
		if open == 0 && strings.ContainsAny(text[max(len(text)-1, 0):], ",;{}") {
			break
		}
		if open += strings.Count(text, ")") - strings.Count(text, "("); open > 0 {
			continue
		}
		if !strings.HasPrefix(text, "@") {
			break
		}
		start = line
	}
	return start
}

// Outcome is how a ranking did on a case. The shares are chances, as ties are broken at random.
type Outcome struct {
	Place corpus.Place
	// Marked is the chance that the first suspect is the cause and marks a line of the mistake.
	Marked float64
	// Shown is the first suspect's confidence.
	Shown float64
	// Misled is true if an innocent suspect comes first and is Sure.
	Misled   bool
	OneFault bool
}

// Confidence scores a suspect as the product did.
func Confidence(s localizer.Suspect) float64 { return s.Confidence }

// Score judges the ranking that a confidence gives the suspects of the case's fault.
func (c Case) Score(confidence corpus.Scorer) Outcome {
	suspects := c.Fault().Suspects
	var shown float64
	for _, s := range suspects {
		shown = max(shown, confidence(s))
	}
	return Outcome{
		Shown:    shown,
		Place:    corpus.Find(suspects, c.Is, confidence),
		Marked:   corpus.Find(suspects, c.Marks, confidence).Top(1),
		Misled:   slices.ContainsFunc(suspects, func(s localizer.Suspect) bool { return !c.Is(s) && confidence(s) >= Sure }),
		OneFault: len(c.Result.Faults) == 1,
	}
}

// Apart reports whether, in a pair's result, no fault holds tests of both mistakes and each has a fault.
// The other two results are those of each mistake alone.
func Apart(pair, one, other *localizer.Result) bool {
	holds := func(f localizer.Fault, alone *localizer.Result) bool {
		return slices.ContainsFunc(alone.Faults, func(own localizer.Fault) bool {
			return slices.ContainsFunc(own.FailedTests, func(a localizer.FailedTest) bool {
				return slices.ContainsFunc(f.FailedTests, func(b localizer.FailedTest) bool { return a.Class == b.Class && a.Name == b.Name })
			})
		})
	}
	hasOne, hasOther := false, false
	for _, f := range pair.Faults {
		a, b := holds(f, one), holds(f, other)
		if a && b {
			return false
		}
		hasOne, hasOther = hasOne || a, hasOther || b
	}
	return hasOne && hasOther
}
