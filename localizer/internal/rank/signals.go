package rank

import (
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// signal numbers the signals, which docs/ranking.md defines. A run may have hundreds of failures
// with thousands of methods each, so they are kept in arrays, and named only in results.
type signal int

const (
	// These depend on one failure, and are averaged over the failures of a fault.
	className signal = iota
	methodName
	nameInClass
	belowName
	testWords
	stack
	onStack
	depth
	wrongValueSource
	late
	span
	initOnly
	perFailure

	// These depend on the method, or on all the failures together.
	branches signal = iota - 1
	calls
	oneStatement
	builds
	ochiai
	tarantula
	methodSpectrum
	lineSpectrum
	wrongValueAlone
	changed
	cure
	signalCount
)

var signalNames = [signalCount]string{
	className: "className", methodName: "methodName", nameInClass: "nameInClass", belowName: "belowName", testWords: "testWords",
	stack: "stack", onStack: "onStack", depth: "depth",
	wrongValueSource: "wrongValueSource", late: "late", span: "span", initOnly: "initOnly",
	branches: "branches", builds: "builds", ochiai: "ochiai", tarantula: "tarantula",
	methodSpectrum: "methodSpectrum", lineSpectrum: "lineSpectrum", calls: "calls", oneStatement: "oneStatement",
	wrongValueAlone: "wrongValueAlone", changed: "changed", cure: "cure",
}

type signals [signalCount]float64

// named leaves out the signals that are 0.
func (s *signals) named() map[string]float64 {
	named := map[string]float64{}
	for i, value := range s {
		if value != 0 {
			named[signalNames[i]] = value
		}
	}
	return named
}

// signals measures a candidate.
func (g *group) signals(m *code.Element) *signals {
	body := g.Bodies[m]
	s := &signals{
		branches:     math.Log1p(float64(body.Branches)),
		calls:        math.Log1p(float64(body.Calls)),
		oneStatement: oneIf(body.Statements <= 1),
		builds:       oneIf(m.Kind != code.KindMethod),
		changed:      oneIf(g.Changed[m] != ""),
		cure:         oneIf(len(g.cures(m)) > 0),
	}
	for _, v := range g.views {
		for i, value := range v.signals[m] {
			s[i] += float64(value)
		}
	}
	for i := range perFailure {
		s[i] /= float64(len(g.views))
	}
	if g.traced {
		g.addSpectrum(s, m)
	}
	return s
}

func (g *group) addSpectrum(s *signals, m *code.Element) {
	const floor = 0.001
	counts := g.matrix.Element(m)
	_, bestLine := g.matrix.BestLines(m, spectrum.Ochiai)
	s[ochiai], s[tarantula] = spectrum.Ochiai(counts), spectrum.Tarantula(counts)
	s[methodSpectrum] = math.Log(max(s[ochiai], floor))
	s[lineSpectrum] = math.Log(max(spectrum.Ochiai(bestLine), floor))
	s[wrongValueAlone] = s[wrongValueSource] * oneIf(slices.ContainsFunc(g.matrix.Lines(m), func(line int32) bool {
		return g.matrix.Line(m, line).Passing == 0
	}))
}

// measure works out the signals that depend on one failure alone. Test code gets none: a test
// always has its own name and is always on its own stack, which says nothing.
func (r *ranker) measure(v *view) {
	methods := slices.DeleteFunc(v.Methods(), func(m *code.Element) bool { return m.Class.Test })
	names := make([][]string, len(methods))
	for i, m := range methods {
		names[i] = r.stems(m.Name)
	}
	rare := memo(rarity(names))
	likeName := memo(func(name string) float64 { return cosine(v.nameStems, r.stems(name), rare) })
	likeClass := memo(func(name string) float64 { return cosine(v.classWords, r.classWords(name), unweighted) })
	fromNamed := v.calls.spread(methods, func(m *code.Element) float64 { return likeName(m.Name) })
	depths := v.calls.depths(v.calls.entries)
	order, likeTest := v.lastCalls(), r.vocabulary.likeness(r.Bodies[v.Test].Text)

	v.signals = make(map[*code.Element][perFailure]float32, len(methods))
	for _, m := range methods {
		place, isOnStack := v.stack[m]
		s := signals{
			className:        likeClass(m.Class.Name),
			methodName:       likeName(m.Name),
			nameInClass:      likeName(m.Class.Simple),
			belowName:        fromNamed[m],
			stack:            oneIf(isOnStack) / float64(1+place.position),
			onStack:          oneIf(isOnStack),
			depth:            math.Log1p(float64(depths[m])),
			wrongValueSource: oneIf(len(v.wrongValue) > 0 && m == v.wrongValue[len(v.wrongValue)-1]),
			testWords:        likeTest[m],
			initOnly:         oneIf(v.runs[m] != nil && v.runs[m].InitOnly),
		}
		if position, ok := order[m]; ok {
			s[late] = float64(position+1) / float64(len(order))
			if d := v.detail(m); len(d.Calls) > 0 {
				s[span] = math.Log1p(float64(max(d.Calls[len(d.Calls)-1].End-d.Last, 0)))
			}
		}
		var kept [perFailure]float32
		for i := range kept {
			kept[i] = float32(s[i])
		}
		v.signals[m] = kept
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
