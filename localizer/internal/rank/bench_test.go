package rank

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// generate returns the evidence of tests that each run perTest methods, by one of four paths.
func generate(random *rand.Rand, failing, passing, methods, perTest int) *evidence.Evidence {
	const paths = 4
	e := &evidence.Evidence{Bodies: map[*code.Element]code.Body{}}
	var runs [][paths]*evidence.Run
	var class *code.Class
	for i := range methods {
		if i%10 == 0 {
			class = &code.Class{Name: fmt.Sprintf("p.Class%d", i/10), Path: fmt.Sprintf("Class%d.java", i/10)}
		}
		m := &code.Element{Path: class.Path, Class: class, Name: fmt.Sprintf("method%d", i%100), StartLine: 10*i + 1, Line: 10*i + 1, EndLine: 10*i + 9}
		var ways [paths]*evidence.Run
		for way := range ways {
			ways[way] = &evidence.Run{Element: m, Number: uint32(i*paths + way), Lines: []int32{int32(m.Line + 1), int32(m.Line + 2 + way), int32(m.EndLine)}}
		}
		runs = append(runs, ways)
	}
	stride := methods / perTest
	for test := range failing + passing {
		trace := &evidence.Trace{Runs: make([]*evidence.Run, perTest)}
		for i := range trace.Runs {
			trace.Runs[i] = runs[i*stride+random.IntN(stride)][random.IntN(paths)]
		}
		if test < failing {
			f := &evidence.Failure{Class: fmt.Sprintf("p.Class%dTest", test), Name: "method7", Footprint: &evidence.Footprint{Trace: trace}}
			f.Test = &code.Element{Test: true, Class: &code.Class{Name: f.Class, Test: true}, Name: f.Name}
			e.Bodies[f.Test] = body(random)
			for c := range f.Candidates() {
				e.Bodies[c.Element] = body(random)
			}
			e.Failures = append(e.Failures, f)
		} else {
			e.Passing = append(e.Passing, trace)
		}
	}
	return e
}

// body returns a body of 40 random words.
func body(random *rand.Rand) code.Body {
	var text []byte
	for range 40 {
		text = append(text, 'a'+byte(random.IntN(26)), 'a'+byte(random.IntN(26)), ' ')
	}
	return code.Body{Text: string(text), Branches: random.IntN(4), Calls: random.IntN(4), Statements: random.IntN(8)}
}

func BenchmarkFaults(b *testing.B) {
	for _, tests := range []int{2_000, 20_000} {
		b.Run(fmt.Sprintf("%d tests by 50000 methods", tests), func(b *testing.B) {
			e := generate(rand.New(rand.NewPCG(1, 2)), 5, tests-5, 50_000, 2_000)
			for b.Loop() {
				mustRank(b, e)
			}
		})
	}
}
