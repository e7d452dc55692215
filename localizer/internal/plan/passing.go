package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

const (
	// leadingSuspects is how many suspects of each fault the passing tests should tell apart.
	leadingSuspects = 20
	// mostSuspects bounds them over all faults, since each is searched for in each test class.
	mostSuspects = 200
)

// choosePassing picks the classes with no failure that are most likely to tell the suspects apart
// and fit in the budget. It returns those of them that lack traces. mostlyNew reports whether these
// are at least as relevant as the picked classes that have traces already.
func (p Policy) choosePassing(s Situation) (chosen []*Class, mostlyNew bool) {
	classes := slices.DeleteFunc(p.allowed(s.Classes), func(c *Class) bool { return c.Failed || c.Source == nil })
	suspects := leaders(s.Faults)
	worth := map[*Class]float64{}
	for _, c := range classes {
		worth[c] = relevance(c.Source, s.Text(c.Source.Path), suspects)
	}
	slices.SortStableFunc(classes, func(a, b *Class) int {
		// The added second keeps a trifling class from beating a telling one by speed alone.
		return cmp.Compare(worth[b]/(b.Cost+time.Second).Seconds(), worth[a]/(a.Cost+time.Second).Seconds())
	})
	var spent time.Duration
	var traced, untraced float64
	for _, c := range classes {
		// Starting the tests and tracing them take the other half.
		limit := p.Budget / 2
		if worth[c] == 0 {
			limit = p.Budget / 10
		}
		if spent+c.Cost <= limit {
			spent += c.Cost
			if c.Untraced {
				chosen, untraced = append(chosen, c), untraced+worth[c]
			} else {
				traced += worth[c]
			}
		}
	}
	return chosen, untraced >= traced
}

// leaders returns the leading suspects of the first faults.
func leaders(faults []rank.Fault) (suspects []rank.Suspect) {
	for _, fault := range faults {
		if len(suspects) >= mostSuspects {
			break
		}
		suspects = append(suspects, fault.Suspects[:min(len(fault.Suspects), leadingSuspects)]...)
	}
	return suspects
}

// relevance guesses from a test class's text how much of the suspicion its tests run.
func relevance(class *code.Class, text string, suspects []rank.Suspect) (sum float64) {
	for _, suspect := range suspects {
		e := suspect.Element
		var share float64
		if strings.Contains(text, e.Class.Simple) {
			share = 1
			if strings.Contains(text, e.Name+"(") {
				share = 3
			}
		} else if packageOf(class) == packageOf(e.Class) {
			share = 0.2
		}
		sum += share * suspect.Confidence
	}
	return sum
}

func packageOf(c *code.Class) string {
	return c.Name[:strings.LastIndexByte(c.Name, '.')+1]
}
