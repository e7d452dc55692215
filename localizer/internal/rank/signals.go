package rank

import (
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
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
	pastChecks
	calledLater
	calledThere
	onlyChecks
	sinceCheck
	wrote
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
	logic
	noLogic
	setter
	missed
	passers
	ownPath
	ownLine
	rarerThanCall
	leadsToRare

	// These are of experiments.
	cure
	cleanCure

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

	// bond is the same for all suspects. The least that joins two faults is fitted on it.
	bond
	// none is no element's. Its weight is the score of a cause that is not among the candidates.
	none
	// These are of a whole fault. Their weighted sum is the logarithm of what its scores are multiplied by.
	sharp
	sharpDoubt
	sharpResources
	sharpEdits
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
	pastChecks: "pastChecks", calledLater: "calledLater", onlyChecks: "onlyChecks", sinceCheck: "sinceCheck",
	setter: "setter", calledThere: "calledThere", wrote: "wrote", logic: "logic", noLogic: "noLogic", missed: "missed",
	passers: "passers", ownPath: "ownPath", ownLine: "ownLine", rarerThanCall: "rarerThanCall",
	leadsToRare: "leadsToRare", cleanCure: "cleanCure",
	isField: "isField", isBodiless: "isBodiless", isClass: "isClass", isResource: "isResource", isBuild: "isBuild", annotated: "annotated",
	unseen: "unseen", seenOutside: "seenOutside", usersSpectrum: "usersSpectrum", loaded: "loaded", cached: "cached", neverLoaded: "neverLoaded",
	indirect: "indirect", seenIndirect: "seenIndirect", inKey: "inKey", ownName: "ownName", ownerNamed: "ownerNamed", routed: "routed", unused: "unused",
	inCause: "inCause", inMessage: "inMessage", inOutput: "inOutput", inTest: "inTest", inAssertion: "inAssertion", nearMiss: "nearMiss",
	pointedAt: "pointedAt", fileNamed: "fileNamed", fileUsed: "fileUsed", referred: "referred", editNamed: "editNamed",
	changed: "changed", editCount: "editCount", editInTest: "editInTest", editUnseen: "editUnseen", editUnseenCode: "editUnseenCode",
	editLoose: "editLoose", editSkipped: "editSkipped", bond: "bond", none: "none",
	sharp: "sharp", sharpDoubt: "sharpDoubt", sharpResources: "sharpResources", sharpEdits: "sharpEdits",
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
		bond:         t.weakestBond,
		builds:       oneIf(r.Element.Kind != code.KindMethod && r.Element.HasBody()),
		logic:        math.Log1p(float64(r.profile.logic)),
		noLogic:      oneIf(r.profile.logic == 0 && r.profile.branches == 0 && r.Element.HasBody()),
	}
	s[setter] = s[noLogic] * s[oneStatement] * oneIf(r.Element.Kind == code.KindMethod && len(r.Element.Parameters) > 0 && len(r.profile.writes) > 0 && r.profile.calls == 0)
	for i, sum := range r.sums {
		if sum != 0 {
			s[i] = sum / float64(t.failing)
		}
	}
	if t.detailed > 0 {
		// In a mass failure only some traces tell of calls, and the others must not dilute them.
		for _, i := range [...]signal{wrongValueSource, lateCall, span, onlyChecks, sinceCheck, wrote} {
			s[i] = r.sums[i] / float64(t.detailed)
		}
	}
	if t.traced && t.seen(r) {
		t.addCoverage(&s, r)
	}
	if r.cure != nil {
		s[cure], s[cleanCure] = 1, oneIf(r.cure.Clean())
	}
	t.addTies(&s, r)
	if r.Why.Has(evidence.Edited) {
		t.addEdit(&s, r)
	}
	return s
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
	v.measureChecks()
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
	if v.follow(); v.source != nil {
		v.source.signals[wrongValueSource] = 1
	}
	for i := range v.nodes {
		v.nodes[i].signals[wrote] = float32(oneIf(v.writeOf(&v.nodes[i]) != nil))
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
