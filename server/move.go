package server

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// mover gives the alignment of one of a result's files.
type mover func(path string) alignment

// place follows a line, counted from 1. In a deleted file it is no place at all.
func (moves mover) place(path string, line int) (string, int) {
	if path == "" || moves(path).gone {
		return "", 0
	}
	now, _ := moves(path).line(line - 1)
	return path, now + 1
}

// move puts a fault's positions where they are now. It replaces the slices that it changes, since
// they are the answer's.
func (v *view) move(f *localizer.Fault, moves mover) {
	tests, copied, path, line := f.FailedTests, false, "", 0
	for i, test := range tests {
		// The rows of a parameterized test can be thousands, all on one line.
		if i == 0 || test.Path != tests[i-1].Path || test.Line != tests[i-1].Line {
			path, line = moves.place(test.Path, test.Line)
		}
		if path != test.Path || line != test.Line {
			if !copied {
				f.FailedTests, copied = slices.Clone(tests), true
			}
			f.FailedTests[i].Path, f.FailedTests[i].Line = path, line
		}
	}

	// With this capacity, append leaves the keys of v.changed in place.
	suspects := make([]localizer.Suspect, 0, len(f.Suspects))
	for _, before := range f.Suspects {
		s, exists := moves(before.Path).suspect(before)
		if !exists {
			v.outdated = true
			continue
		}
		s.Rank = len(suspects) + 1
		s.CallPath = slices.Clone(s.CallPath)
		for i, step := range s.CallPath {
			s.CallPath[i].Path, s.CallPath[i].Line = moves.place(step.Path, step.Line)
		}
		s.moveWords(before, moves)
		s.moveValues(before)
		suspects = append(suspects, s.Suspect)
		v.changed[&suspects[len(suspects)-1]] = s.changed
		v.analysedLine[&suspects[len(suspects)-1]] = before.Line
	}
	f.Suspects = suspects
	// A patch was tried on the files as they were.
	if f.Patch != nil && slices.ContainsFunc(f.Patch.Paths, func(path string) bool { return len(moves(path).hunks) > 0 || moves(path).gone }) {
		f.Patch = nil
	}
}

// moveValues drops the values of a suspect that has been edited, where they may no longer hold.
func (s *movedSuspect) moveValues(before localizer.Suspect) {
	s.Values = nil
	for _, v := range before.Values {
		if line, exists := s.line(v.Line); exists && !s.changed {
			s.Values = append(s.Values, localizer.LineValues{Line: line, Variables: v.Variables})
		}
	}
}

var (
	lineReference = regexp.MustCompile(`(?i)\blines \d+(?:(?:,? and |, | to | ?[-–] ?)\d+)*|\bline \d+`)
	number        = regexp.MustCompile(`\d+`)
)

// moveWords renumbers the lines that the suspect's facts and rationale name.
func (s *movedSuspect) moveWords(before localizer.Suspect, moves mover) {
	own := func(line int) bool { return before.Line <= line && line <= before.EndLine }
	follow := func(path string, line int) (int, bool) {
		if path == before.Path && own(line) {
			return s.line(line)
		}
		now, exists := moves(path).line(line - 1)
		return now + 1, exists
	}
	s.Statements, s.Facts = nil, before.FactsAt(follow)
	s.Rationale = lineReference.ReplaceAllStringFunc(before.Rationale, func(reference string) string {
		return number.ReplaceAllStringFunc(reference, func(digits string) string {
			// The line that starts a rationale is in the suspect's file. Of any other outside the
			// method, the file is unknown.
			line, _ := strconv.Atoi(digits)
			if !own(line) && !strings.HasPrefix(before.Rationale, reference+": ") {
				return digits
			}
			if now, exists := follow(before.Path, line); exists {
				return strconv.Itoa(now)
			}
			return digits + " (since removed)"
		})
	})
}

func (v *view) moveBuildErrors(moves mover) {
	v.BuildErrors = slices.Clone(v.BuildErrors)
	for i, e := range v.BuildErrors {
		fromBuild := func(path string) alignment {
			// The result's own text is that of the marks from before the build broke.
			if marks := moves(path); marks.gone || e.Source == "" || e.Source == v.Sources[path] {
				return marks
			}
			return align(newText(e.Source), v.files[path].text)
		}
		v.BuildErrors[i].Path, v.BuildErrors[i].Line = mover(fromBuild).place(e.Path, e.Line)
	}
}
