package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

const (
	// spectrumFloor keeps the logarithm of a coverage score finite.
	spectrumFloor = 0.001
	// mostCompared bounds the runs that are looked at in search of the passing test most like a failed one.
	mostCompared = 1 << 20
)

func logOchiai(c spectrum.Counts) float64 { return math.Log(max(spectrum.Ochiai(c), spectrumFloor)) }

// addCoverage sets the signals of which tests run an element.
func (t *table) addCoverage(s *signals, r *row) {
	c := t.matrix.Of(r.Element)
	s[ochiai], s[tarantula] = spectrum.Ochiai(c.Counts), spectrum.Tarantula(c.Counts)
	s[methodSpectrum], s[lineSpectrum] = logOchiai(c.Counts), logOchiai(c.Best(spectrum.Ochiai))
	if s[wrongValueSource] > 0 && slices.ContainsFunc(c.Lines(), func(line int32) bool { return c.Line(line).Passing == 0 }) {
		s[wrongValueAlone] = s[wrongValueSource]
	}
	s[missed], s[passers] = oneIf(c.Failing < c.AllFailing), math.Log1p(float64(c.FewestPassing()))
	if c.Failing == 0 {
		return
	}
	s[ownPath] = c.OwnPaths()
	if t.nearest != nil {
		near := spectrum.Matrix{Failing: t.matrix.Failing, Passing: *t.nearest}.Of(r.Element)
		s[ownLine] = oneIf(near.FewestPassing() == 0)
	}
	if r.call.Element == nil || r.call.Element.Test {
		return
	}
	caller := t.matrix.Of(r.call.Element)
	if i, ran := slices.BinarySearch(caller.Lines(), int32(r.call.Line)); ran {
		call := logOchiai(caller.Line(caller.Lines()[i]))
		if s[rarerThanCall] = max(s[lineSpectrum]-call, 0); i+1 < len(caller.Lines()) {
			s[leadsToRare] = max(logOchiai(caller.Line(caller.Lines()[i+1]))-call, 0)
		}
	}
}

// nearestTo tallies the passing tests that ran most like a failed one. It returns nil if none passed.
func (r *ranker) nearestTo(failed *evidence.Trace) *spectrum.Tally {
	own := make(map[*code.Element]*evidence.Run, len(failed.Runs))
	for _, run := range failed.Runs {
		own[run.Element] = run
	}
	// No trace is more alike than its size allows.
	bound := func(t *evidence.Trace) float64 {
		return float64(min(len(t.Runs), len(own))) / float64(max(len(t.Runs), len(own), 1))
	}
	var nearest []*evidence.Trace
	var best float64
	left := mostCompared
	for _, t := range slices.SortedStableFunc(slices.Values(r.Passing), func(a, b *evidence.Trace) int { return cmp.Compare(bound(b), bound(a)) }) {
		if left -= len(t.Runs); left < 0 || bound(t) < best {
			break
		}
		var shared float64
		for _, run := range t.Runs {
			if other := own[run.Element]; other != nil {
				shared += (1 + oneIf(slices.Equal(run.Lines, other.Lines))) / 2
			}
		}
		if likeness := shared / (float64(len(t.Runs)+len(own)) - shared); likeness > best {
			nearest, best = []*evidence.Trace{t}, likeness
		} else if likeness == best {
			nearest = append(nearest, t)
		}
	}
	if nearest == nil {
		return nil
	}
	return new(spectrum.Count(nearest))
}
