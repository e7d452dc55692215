// Package ties links a failure to the elements that it did not run: by what its code refers to, and
// by the names, paths, keys and literals that its messages and its test share with them. It knows no
// framework and no language's syntax.
package ties

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
)

// These bound the work and the candidates. docs/ranking.md states them.
const (
	mostFailures = 100
	// mostShared elements become candidates for each text, if they share leastShared with it.
	mostShared  = 12
	leastShared = 0.15
	// mostReferred become candidates by references, each with up to mostFrom of those.
	mostReferred = 100
	mostFrom     = 4
	// smallFile is the most parts of a resource of which all become candidates.
	smallFile = 25
)

// Find returns the ties of the first failures, by their footprints. index must be over resources.
// If ctx ends, it returns what it has.
func Find(ctx context.Context, index code.Index, resources resource.Set, e *evidence.Evidence) map[*evidence.Footprint][]evidence.Tie {
	var all []*clues
	for _, f := range chosen(e.Failures) {
		all = append(all, newClues(f, index))
	}
	refs := newReferences(newCorpus(ctx, index, resources, e, all))
	edited := map[*code.Element]terms{}
	for element, edit := range e.Edits {
		edited[element] = differing(edit.Before, edit.After)
	}
	unused := refs.unusedSettings()
	ties := map[*evidence.Footprint][]evidence.Tie{}
	for _, clue := range all {
		if ctx.Err() == nil {
			ties[clue.Footprint] = (&search{references: refs, clues: clue, edited: edited, unused: unused}).run()
		}
	}
	return ties
}

// chosen returns failures with different footprints: one of each test class, and then further ones.
func chosen(failures []*evidence.Failure) (picked []*evidence.Failure) {
	taken, classes := map[*evidence.Footprint]bool{}, map[string]bool{}
	for _, onePerClass := range []bool{true, false} {
		for _, f := range failures {
			if len(picked) < mostFailures && !f.Echo && !taken[f.Footprint] && (!onePerClass || !classes[f.Class]) {
				picked, taken[f.Footprint], classes[f.Class] = append(picked, f), true, true
			}
		}
	}
	return picked
}

// search finds the ties of one failure.
type search struct {
	*references
	clues *clues
	// edited holds the words that each edit added or removed.
	edited map[*code.Element]terms
	unused map[*code.Element]bool
	// ties has one for each element that is a candidate, for whatever reason.
	ties map[*code.Element]*evidence.Tie
	// usedFiles holds the lines that refer to each file.
	usedFiles map[string][]evidence.Frame
	referred  int
}

func (s *search) admit(e *code.Element, why evidence.Reasons) *evidence.Tie {
	if s.ties[e] == nil {
		s.ties[e] = &evidence.Tie{Candidate: evidence.Candidate{Element: e}}
	}
	s.ties[e].Why |= why
	return s.ties[e]
}

func (s *search) run() (ties []evidence.Tie) {
	s.ties, s.usedFiles = map[*code.Element]*evidence.Tie{}, map[string][]evidence.Frame{}
	for c := range s.clues.Candidates() {
		s.admit(c.Element, 0)
	}
	for e := range s.edited {
		s.admit(e, 0)
	}
	s.followReferences(s.followRoutes())
	namedFiles := map[string]bool{}
	for _, p := range s.placesIn(s.clues.messages) {
		namedFiles[p.path] = true
		if e := s.holder(p); e != nil {
			s.admit(e, evidence.Named).Line = p.line
		}
	}
	read := maps.Clone(namedFiles)
	for _, f := range s.resources.Files {
		// Many files may go by a name that the code has.
		if how := s.clues.Trace.Loading(f.Path); how == evidence.LoadedByTest || how != evidence.NeverLoaded && s.usedFiles[f.Path] != nil {
			read[f.Path] = true
		}
	}
	known := maps.Clone(s.ties)
	s.shareWords(func(e *code.Element) bool { return known[e] != nil || read[e.Path] })

	told := s.clues.words(evidence.RootText, evidence.KeyText, evidence.TestText)
	told.add(strings.TrimSuffix(s.clues.Class[strings.LastIndexByte(s.clues.Class, '.')+1:], "Test"))
	s.admitParts(read, told)
	for _, e := range slices.SortedFunc(maps.Keys(s.ties), code.CompareElements) {
		t := s.ties[e]
		if e.InFile() {
			t.FileNamed, t.FileUsed = namedFiles[e.Path], s.usedFiles[e.Path] != nil
			if t.From == nil {
				t.From = s.usedFiles[e.Path]
			}
		}
		t.Edit, t.Owner, t.Unused = s.between(s.edited[e], s.clues.names), s.ownerOf(e, told), s.unused[e]
		if t.Links() || t.Why.Has(evidence.Read) {
			ties = append(ties, *t)
		}
	}
	return ties
}

// admitParts admits, of the files that were read, those parts whose owners are told of. Of a small
// file it admits all.
func (s *search) admitParts(read map[string]bool, told terms) {
	var owned, small []*code.Element
	for _, path := range slices.Sorted(maps.Keys(read)) {
		if f := s.resources.File(path); f != nil && s.paths[path] {
			for _, part := range f.Parts() {
				if s.ownerOf(part, told).Weight >= leastShared {
					owned = append(owned, part)
				} else if len(f.Parts()) <= smallFile {
					small = append(small, part)
				}
			}
		}
	}
	parts := append(owned, small...)
	for _, part := range parts[:min(len(parts), mostReferred)] {
		s.admit(part, evidence.Read)
	}
}

// followReferences admits what the lines that ran refer to, and what that refers to in turn, as a
// field's annotation may name a setting, and a template a message. Of the methods that the test
// asked for by path, the headers count even if they never ran.
func (s *search) followReferences(routed []*code.Element) {
	ran := map[string]bool{}
	all := users(s.clues.Failure)
	for _, run := range all {
		ran[run.Element.Name] = true
	}
	for _, e := range routed {
		all = append(all, &evidence.Run{Element: e})
	}
	var follow func(ref reference, from evidence.Frame, depth int)
	follow = func(ref reference, from evidence.Frame, depth int) {
		var next []*code.Element
		switch e := ref.element; {
		case e == nil:
			if s.usedFiles[ref.file.Path] == nil && len(ref.file.Parts()) < mostParts/10 {
				next = ref.file.Parts()
			}
			s.usedFiles[ref.file.Path] = addFrame(s.usedFiles[ref.file.Path], from)
		// A method with no body is of interest where no code of the project stood in for it.
		case e.Kind == code.KindBodiless && ran[e.Name] || s.ties[e] == nil && s.referred >= mostReferred:
		default:
			if s.ties[e] == nil {
				s.referred++
			}
			t := s.admit(e, evidence.Referred)
			if t.From == nil && !e.InFile() && e.Kind != code.KindClass {
				next = append(next, e)
			}
			t.From = addFrame(t.From, from)
		}
		for _, e := range next {
			for _, further := range s.of(e) {
				if depth < 2 {
					follow(further, from, depth+1)
				}
			}
		}
	}
	for _, run := range all {
		for _, ref := range s.of(run.Element) {
			// A statement of several lines may count as run on only one of them.
			i, _ := slices.BinarySearch(run.Lines, int32(ref.line+1))
			if ref.line == 0 || s.clues.Trace == nil || i > 0 && s.sameStatement(run.Element, int(run.Lines[i-1]), ref.line) {
				follow(ref, evidence.Frame{Element: run.Element, Line: ref.line}, 0)
			}
		}
	}
}

func addFrame(frames []evidence.Frame, f evidence.Frame) []evidence.Frame {
	if len(frames) >= mostFrom || slices.Contains(frames, f) {
		return frames
	}
	return append(frames, f)
}

// shareWords admits the elements that share the most with each text, and notes what all candidates
// share. One in a file that is known to matter needs less.
func (s *search) shareWords(matters func(*code.Element) bool) {
	admitBest := func(found overlaps) overlaps {
		worth := func(e *code.Element) float64 {
			if matters(e) {
				return 3 * found[e].Weight
			}
			return found[e].Weight
		}
		best := slices.DeleteFunc(slices.Collect(maps.Keys(found)), func(e *code.Element) bool { return worth(e) < leastShared })
		slices.SortFunc(best, func(a, b *code.Element) int {
			return cmp.Or(cmp.Compare(worth(b), worth(a)), code.CompareElements(a, b))
		})
		for _, e := range best[:min(len(best), mostShared)] {
			s.admit(e, evidence.Named)
		}
		return found
	}
	var shared [evidence.Texts]overlaps
	for i, words := range s.clues.texts {
		shared[i] = admitBest(s.sharing(words, matters))
	}
	// An assertion's message has values, which are no names.
	var names overlaps
	if s.clues.Cause != "" || s.clues.Outside {
		names = admitBest(s.calledBy(s.clues.words(evidence.RootText, evidence.KeyText, evidence.OuterText)))
	}
	wanted := s.clues.words(evidence.RootText, evidence.OutputText, evidence.TestText)
	for file := range s.usedFiles {
		maps.Copy(wanted, s.danglingIn(file))
	}
	misses := admitBest(s.missing(wanted, s.clues.names))
	for e, t := range s.ties {
		for i := range t.Shared {
			t.Shared[i] = shared[i][e]
		}
		if t.Name = names[e]; misses[e].Weight > t.NearMiss.Weight {
			t.NearMiss = misses[e]
		}
	}
}
