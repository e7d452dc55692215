package plan

import (
	"slices"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

func TestRareLinesThatAllFailuresRanAreChangedFirst(t *testing.T) {
	method, test := &code.Element{Name: "net"}, &code.Element{Test: true}
	ran := func(lines ...int32) *evidence.Trace {
		return &evidence.Trace{Runs: []*evidence.Run{{Element: method, Lines: lines}}}
	}
	fault := rank.Fault{
		Failures: []*evidence.Failure{{Footprint: &evidence.Footprint{Trace: ran(1, 2, 3)}}, {Footprint: &evidence.Footprint{Trace: ran(1, 2)}}},
		Suspects: []rank.Suspect{{Candidate: evidence.Candidate{Element: test}, Confidence: 0.6}, {Candidate: evidence.Candidate{Element: method}, Confidence: 0.4}},
	}
	var lines []int
	for _, v := range Variants(Leads(fault, []*evidence.Trace{ran(1)}), func(*code.Element) (variants []code.Variant) {
		for at := range 4 {
			variants = append(variants, code.Variant{Hunk: code.Hunk{At: at}, Statement: at + 1, Odds: 1})
		}
		return variants
	}) {
		lines = append(lines, v.At+1)
	}
	if !slices.Equal(lines, []int{2, 1}) {
		t.Errorf("the lines changed are %v, want 2 and then 1", lines)
	}
}
