package rank

import (
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// tieSums adds up an element's ties to the failures of a group.
type tieSums struct {
	sums [lastTie - firstTie + 1]float64
	// from holds lines that refer to the element.
	from []evidence.Frame
}

func (s *tieSums) add(t *evidence.Tie, failures int) {
	const mostFrom = 8
	put := func(which signal, value float64) { s.sums[which-firstTie] += value * float64(failures) }
	for text, which := range [evidence.Texts]signal{inCause, inMessage, inKey, inOutput, inTest, inAssertion} {
		put(which, t.Shared[text].Weight)
	}
	put(ownName, t.Name.Weight)
	put(ownerNamed, t.Owner.Weight)
	put(routed, oneIf(t.Route != ""))
	put(unused, oneIf(t.Unused))
	put(nearMiss, t.NearMiss.Weight)
	put(editNamed, t.Edit.Weight)
	put(pointedAt, oneIf(t.Line > 0))
	put(fileNamed, oneIf(t.FileNamed))
	put(fileUsed, oneIf(t.FileUsed))
	put(referred, oneIf(t.Why.Has(evidence.Referred)))
	for _, f := range t.From {
		if len(s.from) < mostFrom && !slices.Contains(s.from, f) {
			s.from = append(s.from, f)
		}
	}
}

// seen reports whether a failure ran the element or has it on its stack or, with no trace, can call it.
// A field is judged by the code that uses it, since its initializer runs in every test.
func (t *table) seen(r *row) bool {
	if r.Element.IsField() && r.Why.Has(evidence.Referred) {
		return r.Why.Has(evidence.OnStack)
	}
	return r.Why.Has(evidence.Ran|evidence.OnStack) || !t.traced && r.Why.Has(evidence.Called)
}

// addTies sets the signals of what links an element to the failures, apart from running it.
func (t *table) addTies(s *signals, r *row) {
	e, outside := r.Element, float64(t.outside)/float64(t.failing)
	s[isField], s[isBodiless], s[isClass] = oneIf(e.IsField()), oneIf(e.Kind == code.KindBodiless), oneIf(e.Kind == code.KindClass)
	s[isResource], s[isBuild] = oneIf(e.Kind == code.KindResource), oneIf(e.Kind == code.KindBuild)
	switch {
	case e.Test && t.seen(r):
	case e.Test && e.HasBody() && !e.IsField():
		s[unseen] = 1
		return // Another test shares many words with this one, and cannot fail it.
	case t.seen(r):
		s[seenOutside], s[seenIndirect] = outside, t.indirect/float64(t.failing)
	default:
		s[unseen], s[annotated], s[indirect] = 1, r.profile.annotated, t.indirect/float64(t.failing)
		// These tell of how code ran, and say nothing of a value or a declaration.
		s[oneStatement], s[calls], s[initOnly], s[lateCall], s[span] = 0, 0, 0, 0, 0
		s[setter], s[logic], s[noLogic], s[onlyChecks], s[sinceCheck], s[wrote] = 0, 0, 0, 0, 0, 0
		share := func(how evidence.Loading) float64 { return float64(r.loads[how]) / float64(max(t.loading, 1)) }
		s[loaded], s[cached] = share(evidence.LoadedByTest), share(evidence.LoadedEarlier)
		// Builds read their files, and compilers copy constants.
		if e.Kind != code.KindBuild && e.Kind != code.KindStaticInitializer {
			s[neverLoaded] = share(evidence.NeverLoaded)
		}
	}
	if r.ties == nil {
		return
	}
	for i, sum := range r.ties.sums {
		s[firstTie+signal(i)] = sum / float64(t.tied)
	}
	if t.traced && !t.seen(r) && len(r.ties.from) > 0 {
		best := spectrumFloor
		for _, from := range r.ties.from {
			coverage := t.matrix.Of(from.Element)
			counts := coverage.Line(int32(from.Line))
			if counts.Failing == 0 {
				counts = coverage.Counts
			}
			if counts.Failing == 0 {
				return // It never ran, and is known by its path.
			}
			best = max(best, spectrum.Ochiai(counts))
		}
		s[usersSpectrum] = math.Log(best)
	}
}

// addEdit sets the signals of an element's edit. They say how many there are, and how close this one
// is to the failures.
func (t *table) addEdit(s *signals, r *row) {
	e, edit := r.Element, t.Edits[r.Element]
	s[changed], s[editCount], s[editInTest] = 1, math.Log(float64(len(t.Edits))), oneIf(e.Test && t.seen(r))
	s[editUnseen], s[editLoose] = oneIf(!t.seen(r)), oneIf(t.loose(r))
	s[editUnseenCode] = oneIf(!t.seen(r) && e.HasBody() && !e.IsField() && !slices.ContainsFunc(edit.Lines, func(line int) bool { return line <= e.Line }))
	if !r.Why.Has(evidence.Ran) || e.IsField() || len(edit.Lines) == 0 {
		return
	}
	// The lines of one statement may count as its first.
	const statement = 3
	ran := t.matrix.Of(e).Lines()
	s[editSkipped] = oneIf(!slices.ContainsFunc(edit.Lines, func(line int) bool {
		i, _ := slices.BinarySearch(ran, int32(line-statement))
		return line <= e.Line || i < len(ran) && int(ran[i]) <= line
	}))
}

// loose reports whether an element is a candidate for its edit alone.
func (t *table) loose(r *row) bool {
	isRead := !r.Element.HasBody() && r.loads[evidence.LoadedByTest]+r.loads[evidence.LoadedEarlier] > 0
	isOtherTest := r.Element.Test && r.Element.Kind == code.KindMethod && t.traced && !t.seen(r)
	return isOtherTest || r.Why == evidence.Edited && r.ties == nil && !isRead
}
