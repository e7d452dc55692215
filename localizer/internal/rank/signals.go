package rank

import (
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// signals measures a candidate. docs/ranking.md defines each signal.
func (g *group) signals(m *code.Method) map[string]float64 {
	s := map[string]float64{
		"branches": math.Log1p(float64(g.Branches[m])),
		"length":   math.Log(float64(1 + m.EndLine - m.Line)),
		"straight": oneIf(g.Branches[m] == 0),
		"builds":   oneIf(m.Kind != code.KindMethod),
	}
	if g.Changed[m] != "" {
		s["changed"] = 1
	}
	if len(g.cures(m)) > 0 {
		s["cure"] = 1
	}
	if g.traced {
		counts := g.matrix.Method(m)
		_, best := g.matrix.BestLines(m, spectrum.Ochiai)
		s["ochiai"] = spectrum.Ochiai(counts)
		s["tarantula"] = spectrum.Tarantula(counts)
		s["lineSpectrum"] = math.Log(max(spectrum.Ochiai(best), 0.001))
		s["methodSpectrum"] = math.Log(max(s["ochiai"], 0.001))
		s["exclusive"] = oneIf(best.Passing == 0 && counts.Passing > 0)
		s["failShare"] = math.Log(max(float64(counts.Failing)/float64(counts.AllFailing), 0.01))
		s["linesRun"] = math.Log1p(float64(len(g.matrix.Lines(m))))
	}
	for _, v := range g.views {
		for name, value := range v.signals[m] {
			s[name] += value / float64(len(g.views))
		}
	}
	return s
}

// measure works out the signals that depend on one failure alone. Those that are 0 are left out.
func (r *ranker) measure(v *view) {
	v.signals = map[*code.Method]map[string]float64{}
	methods := v.Methods()
	var names [][]string
	for _, m := range methods {
		if !m.Class.Test {
			names = append(names, r.stems(m.Name))
		}
	}
	rare := memo(rarity(names))
	className := func(m *code.Method) float64 { return cosine(v.classWords, r.classWords(m.Class.Name), unweighted) }
	methodName := func(m *code.Method) float64 { return cosine(v.nameStems, r.stems(m.Name), rare) }
	belowClass, belowName := v.calls.spread(methods, className), v.calls.spread(methods, methodName)
	depths, belowAssertion := v.calls.depths(v.calls.entries), v.calls.depths(v.asserted())
	departures := v.departures(r.Passing)

	for _, m := range methods {
		// A test always has its own name and is always on its own stack, which says nothing.
		if m.Class.Test {
			continue
		}
		s := map[string]float64{}
		set := func(name string, value float64) {
			if value != 0 {
				s[name] = value
			}
		}
		set("className", className(m))
		set("methodName", methodName(m))
		set("belowClass", belowClass[m])
		set("belowName", belowName[m])
		set("packageName", oneIf(packageOf(m.Class.Name) == packageOf(v.Class)))
		if place, ok := v.stack[m]; ok {
			set("stack", 1/float64(1+place.position))
			set("onStack", 1)
		}
		if depth, ok := depths[m]; ok {
			set("nearness", 1/float64(1+depth))
		}
		if depth, ok := belowAssertion[m]; ok {
			set("belowAssertion", 1)
			set("nearAssertion", 1/float64(1+depth))
		}
		set("departure", oneIf(departures[m])/math.Sqrt(float64(max(len(departures), 1))))
		if i := slices.Index(v.wrongValue, m); i >= 0 {
			set("wrongValue", 1)
			set("wrongValueSource", oneIf(i == len(v.wrongValue)-1))
		}
		if run := v.runs[m]; run != nil {
			set("initOnly", oneIf(run.InitOnly))
			if d := run.Detail; d != nil {
				set("calls", math.Log1p(float64(d.Count)))
				set("fanOut", math.Log1p(float64(len(v.calls.callees[m]))))
				set("fanIn", math.Log1p(float64(len(d.Callers))))
				set("threw", oneIf(len(d.Calls) > 0 && d.Calls[len(d.Calls)-1].Threw != ""))
			}
		}
		v.signals[m] = s
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
