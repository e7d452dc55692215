package rank

import (
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// signal numbers the signals, which docs/ranking.md defines. They are kept in arrays, and named only
// in accounts.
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
	lateCall
	span
	initOnly
	userStack
	perFailure

	// These depend on the element, or on all the failures together.
	branches signal = iota - 1
	calls
	oneStatement
	builds
	ochiai
	tarantula
	methodSpectrum
	lineSpectrum
	wrongValueAlone
	cure

	// These are of an element's kind, and of how it came to be a candidate.
	isField
	isBodiless
	isClass
	isResource
	isBuild
	annotated
	unseen
	seenOutside
	usersSpectrum
	loaded
	cached
	neverLoaded
	indirect
	seenIndirect

	// These are of its ties, averaged over the failures that were looked at.
	inCause
	inMessage
	inKey
	inOutput
	inTest
	inAssertion
	ownName
	ownerNamed
	routed
	unused
	nearMiss
	pointedAt
	fileNamed
	fileUsed
	referred
	editNamed

	// These are of its edit.
	changed
	editCount
	editInTest
	editUnseen
	editUnseenCode
	editLoose
	editSkipped

	// none is no element's. Its weight is the score of a cause that is not among the candidates.
	none
	signalCount

	firstTie, lastTie = inCause, editNamed
)

var signalNames = [signalCount]string{
	className: "className", methodName: "methodName", nameInClass: "nameInClass", belowName: "belowName", testWords: "testWords",
	stack: "stack", onStack: "onStack", depth: "depth",
	wrongValueSource: "wrongValueSource", lateCall: "late", span: "span", initOnly: "initOnly", userStack: "userStack",
	branches: "branches", builds: "builds", ochiai: "ochiai", tarantula: "tarantula",
	methodSpectrum: "methodSpectrum", lineSpectrum: "lineSpectrum", calls: "calls", oneStatement: "oneStatement",
	wrongValueAlone: "wrongValueAlone", cure: "cure",
	isField: "isField", isBodiless: "isBodiless", isClass: "isClass", isResource: "isResource", isBuild: "isBuild", annotated: "annotated",
	unseen: "unseen", seenOutside: "seenOutside", usersSpectrum: "usersSpectrum", loaded: "loaded", cached: "cached", neverLoaded: "neverLoaded",
	indirect: "indirect", seenIndirect: "seenIndirect", inKey: "inKey", ownName: "ownName", ownerNamed: "ownerNamed", routed: "routed", unused: "unused",
	inCause: "inCause", inMessage: "inMessage", inOutput: "inOutput", inTest: "inTest", inAssertion: "inAssertion", nearMiss: "nearMiss",
	pointedAt: "pointedAt", fileNamed: "fileNamed", fileUsed: "fileUsed", referred: "referred", editNamed: "editNamed",
	changed: "changed", editCount: "editCount", editInTest: "editInTest", editUnseen: "editUnseen", editUnseenCode: "editUnseenCode",
	editLoose: "editLoose", editSkipped: "editSkipped", none: "none",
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
func (t *table) signals(r *row) signals {
	s := signals{
		branches:     r.profile.branches,
		calls:        r.profile.calls,
		oneStatement: r.profile.oneStatement,
		builds:       oneIf(r.Element.Kind != code.KindMethod && r.Element.HasBody()),
		cure:         oneIf(r.cured),
	}
	for i, sum := range r.sums {
		if sum != 0 {
			s[i] = sum / float64(t.failing)
		}
	}
	if t.detailed > 0 {
		// In a mass failure only some traces tell of calls, and the others must not dilute them.
		for _, i := range [...]signal{wrongValueSource, lateCall, span} {
			s[i] = r.sums[i] / float64(t.detailed)
		}
	}
	if t.traced && t.seen(r) {
		s.addSpectrum(t.matrix.Of(r.Element))
	}
	t.addTies(&s, r)
	if r.Why.Has(evidence.Edited) {
		t.addEdit(&s, r)
	}
	return s
}

// spectrumFloor keeps the logarithm of a coverage score finite.
const spectrumFloor = 0.001

func (s *signals) addSpectrum(c spectrum.Coverage) {
	s[ochiai], s[tarantula] = spectrum.Ochiai(c.Counts), spectrum.Tarantula(c.Counts)
	s[methodSpectrum] = math.Log(max(s[ochiai], spectrumFloor))
	s[lineSpectrum] = math.Log(max(spectrum.Ochiai(c.Best(spectrum.Ochiai)), spectrumFloor))
	if s[wrongValueSource] > 0 && slices.ContainsFunc(c.Lines(), func(line int32) bool { return c.Line(line).Passing == 0 }) {
		s[wrongValueAlone] = s[wrongValueSource]
	}
}

// measure works out the signals that depend on one failure alone. Test code gets none: a test
// always has its own name and is always on its own stack, which says nothing.
func (v *view) measure() {
	v.words.open(v)
	v.link()
	v.named = zeroed(v.named, len(v.nodes))
	for i := range v.nodes {
		n := &v.nodes[i]
		if n.Element.Test {
			continue
		}
		if !v.BeforeTest {
			v.named[i] = v.words.likeName(n.profile.name)
			n.signals[methodName] = float32(v.named[i])
			n.signals[nameInClass] = float32(v.words.likeName(n.profile.simpleClass))
			n.signals[className] = float32(v.words.likeClass(n.profile.class))
			n.signals[testWords] = float32(v.words.likeCode(n.profile))
		}
		n.signals[initOnly] = float32(oneIf(n.run != nil && n.run.InitOnly))
		if n.stack != nil {
			n.signals[onStack], n.signals[stack] = 1, float32(1/float64(1+n.stack.position))
		}
	}
	for i, received := range v.calls.spread(v.named) {
		v.nodes[i].signals[belowName] = float32(received)
	}
	v.calls.descend(v.calls.entries, func(places []int, calls int) {
		value := float32(math.Log1p(float64(calls)))
		for _, place := range places {
			v.nodes[place].signals[depth] = value
		}
	})
	if v.detailed {
		v.measureCalls()
	}
	for i := range v.nodes {
		if n := &v.nodes[i]; n.tie != nil && (n.run == nil || n.Element.IsField()) {
			for _, from := range n.tie.From {
				if user := v.node(from.Element); user != nil {
					n.signals[userStack] = max(n.signals[userStack], user.signals[stack])
				}
			}
		}
	}
}

func (v *view) measureCalls() {
	if n := v.wrongValueSource(); n != nil {
		n.signals[wrongValueSource] = 1
	}
	order := v.byLastCall()
	for position, place := range order {
		n := &v.nodes[place]
		n.signals[lateCall] = float32(float64(position+1) / float64(len(order)))
		if d := n.detail(); len(d.Calls) > 0 {
			n.signals[span] = float32(math.Log1p(float64(max(d.Calls[len(d.Calls)-1].End-d.Last, 0))))
		}
	}
}

// zeroed returns n zeros, in the memory of s if that is large enough.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
