package rank

import (
	"math"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// signals measures a candidate. docs/ranking.md defines each signal.
func (g *group) signals(m *code.Method) map[string]float64 {
	s := map[string]float64{"branches": math.Log1p(float64(g.Branches[m]))}
	if g.Changed[m] != "" {
		s["changed"] = 1
	}
	if g.traced {
		counts := g.matrix.Method(m)
		_, best := g.matrix.BestLines(m, spectrum.Ochiai)
		s["ochiai"] = spectrum.Ochiai(counts)
		s["tarantula"] = spectrum.Tarantula(counts)
		s["lineSpectrum"] = math.Log(max(spectrum.Ochiai(best), 0.001))
		s["initOnly"] = g.mean(func(v *view) float64 { return oneIf(v.runs[m] != nil && v.runs[m].InitOnly) })
	} else {
		s["nearness"] = g.mean(func(v *view) float64 { return v.nearness(m) })
	}
	if m.Class.Test {
		// A test always has its own name and is always on its own stack, which says nothing.
		return s
	}
	s["className"] = g.mean(func(v *view) float64 { return cosine(v.classWords, g.classWords(m.Class.Name), unweighted) })
	s["methodName"] = g.mean(func(v *view) float64 { return cosine(v.nameStems, g.stems(m.Name), g.rarity) })
	s["stack"] = g.mean(func(v *view) float64 {
		place, ok := v.stack[m]
		return oneIf(ok) / float64(1+place.position)
	})
	return s
}

// nearness is 1 for a method that the test calls itself, and falls with each call in between.
func (v *view) nearness(m *code.Method) float64 {
	if reach, ok := v.reached[m]; ok {
		return 1 / float64(max(reach.Depth, 1))
	}
	return 0
}

func (g *group) mean(measure func(*view) float64) float64 {
	var sum float64
	for _, v := range g.views {
		sum += measure(v)
	}
	return sum / float64(len(g.views))
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
