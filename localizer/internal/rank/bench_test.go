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
	e := &evidence.Evidence{Branches: map[*code.Method]int{}}
	var runs [][paths]*evidence.Run
	var class *code.Class
	for i := range methods {
		if i%10 == 0 {
			class = &code.Class{Name: fmt.Sprintf("p.Class%d", i/10), Path: fmt.Sprintf("Class%d.java", i/10)}
		}
		m := &code.Method{Class: class, Name: fmt.Sprintf("method%d", i%100), StartLine: 10*i + 1, Line: 10*i + 1, EndLine: 10*i + 9}
		e.Branches[m] = random.IntN(4)
		var ways [paths]*evidence.Run
		for way := range ways {
			ways[way] = &evidence.Run{Method: m, Number: uint32(i*paths + way), Lines: []int32{int32(m.Line + 1), int32(m.Line + 2 + way), int32(m.EndLine)}}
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
			e.Failures = append(e.Failures, &evidence.Failure{Class: fmt.Sprintf("p.Class%dTest", test), Name: "method7", Trace: trace})
		} else {
			e.Passing = append(e.Passing, trace)
		}
	}
	return e
}

func BenchmarkFaults(b *testing.B) {
	for _, tests := range []int{2_000, 20_000} {
		b.Run(fmt.Sprintf("%d tests by 50000 methods", tests), func(b *testing.B) {
			e := generate(rand.New(rand.NewPCG(1, 2)), 5, tests-5, 50_000, 2_000)
			for b.Loop() {
				Faults(e)
			}
		})
	}
}
