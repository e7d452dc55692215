package server

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// mark is a suspect of a view, together with its fault.
type mark struct {
	*localizer.Suspect
	changed bool
	// beforeBuild is set if the build has failed since.
	beforeBuild bool
	fault       *localizer.Fault
	faultIndex  int
}

// assertion is the line at which tests of one fault fail. The rows of a parameterized test share it.
type assertion struct {
	path        string
	line, fault int
}

// failure is a failing assertion, with the first suspect of its fault.
type failure struct {
	line  int
	first mark
}

// index files the view's marks and failing assertions by path, so that a request reads only its own.
func (v *view) index() {
	v.marksByPath, v.failuresByPath, v.assertions = map[string][]mark{}, map[string][]failure{}, map[assertion]bool{}
	for i := range v.Faults {
		f := &v.Faults[i]
		markOf := func(j int) mark { return mark{&f.Suspects[j], v.changed[&f.Suspects[j]], v.buildFailed(), f, i} }
		for j, s := range f.Suspects {
			v.marksByPath[s.Path] = append(v.marksByPath[s.Path], markOf(j))
		}
		for _, test := range f.FailedTests {
			if at := (assertion{test.Path, test.Line, i}); test.Line > 0 && len(f.Suspects) > 0 && !v.assertions[at] {
				v.assertions[at] = true
				v.failuresByPath[test.Path] = append(v.failuresByPath[test.Path], failure{test.Line, markOf(0)})
			}
		}
	}
	for _, marks := range v.marksByPath {
		slices.SortStableFunc(marks, func(a, b mark) int { return a.Rank - b.Rank })
	}
}

// marks returns the suspects in a file, best first. A nil view has none.
func (v *view) marks(path string) []mark {
	if v == nil {
		return nil
	}
	return v.marksByPath[path]
}

// failures returns the failing assertions in a file whose faults have a suspect.
func (v *view) failures(path string) []failure {
	if v == nil {
		return nil
	}
	return v.failuresByPath[path]
}

// marksAround returns the marks of the innermost suspect that holds pos, one for each of its faults.
func (v *view) marksAround(path string, pos protocol.Position) []mark {
	line := int(pos.Line) + 1
	var found []mark
	for _, m := range v.marks(path) {
		// An annotation lies above the name.
		if (line < m.Line || line > max(m.Line, m.EndLine)) && !slices.Contains(m.SuspectLines, line) {
			continue
		}
		switch {
		case len(found) > 0 && m.Line == found[0].Line && m.Column == found[0].Column:
			found = append(found, m)
		case len(found) == 0 || m.Line > found[0].Line || m.Line == found[0].Line && touches(v.name(m.Suspect).Range, pos):
			found = []mark{m}
		}
	}
	return found
}

// name locates a suspect's name.
func (v *view) name(s *localizer.Suspect) protocol.Location {
	file := v.files[s.Path]
	return protocol.Location{URI: file.uri, Range: file.text.span(s.Line-1, s.Column-1, s.EndColumn-1, v.client.encoding)}
}

// line locates a line of the result.
func (v *view) line(path string, line int) protocol.Location {
	file := v.files[path]
	return protocol.Location{URI: file.uri, Range: file.text.lineSpan(line-1, v.client.encoding)}
}

// touches reports whether pos is in r, which lies on one line, or at its end.
func touches(r protocol.Range, pos protocol.Position) bool {
	return pos.Line == r.Start.Line && r.Start.Character <= pos.Character && pos.Character <= r.End.Character
}
