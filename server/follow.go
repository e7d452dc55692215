package server

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// alignment tells where the lines of an analysed file are now. It compares the two texts and not
// the edits between them, so it also follows undo, cut and paste, and edits made before the run.
// Lines count from 0, except in a [localizer.Suspect].
type alignment struct {
	old, now []string
	hunks    []lcs.Diff
	// gone is set if the file has been deleted.
	gone bool
}

func align(old, now *text) alignment {
	a := alignment{old: old.lines(), now: now.lines()}
	if !slices.Equal(a.old, a.now) {
		a.hunks = lcs.DiffLines(a.old, a.now)
	}
	return a
}

// locate returns the line that old line n has become, or the hunk that replaced it.
func (a alignment) locate(n int) (int, *lcs.Diff) {
	shift := 0
	for i, hunk := range a.hunks {
		if n < hunk.Start {
			break
		}
		if n < hunk.End {
			return 0, &a.hunks[i]
		}
		shift = hunk.ReplEnd - hunk.End
	}
	return n + shift, nil
}

// line follows old line n, also when it was edited. If it is gone, the result is where it was.
func (a alignment) line(n int) (now int, exists bool) {
	if a.gone {
		return n, false
	}
	now, hunk := a.locate(n)
	if hunk == nil {
		return now, true
	}
	if now, ok := a.mostAlike(n, hunk); ok {
		return now, true
	}
	return min(hunk.ReplStart, len(a.now)-1), false
}

// mostAlike finds the line of a hunk that old line n was edited into.
func (a alignment) mostAlike(n int, hunk *lcs.Diff) (best int, ok bool) {
	old := strings.TrimSpace(a.old[n])
	most := len(old) / 3
	for i := hunk.ReplStart; i < hunk.ReplEnd; i++ {
		if shared := sharedEnds(old, strings.TrimSpace(a.now[i])); shared > most {
			best, most, ok = i, shared, true
		}
	}
	return best, ok
}

// sharedEnds counts the bytes that a and b have in common at their start and at their end.
func sharedEnds(a, b string) int {
	limit, prefix, suffix := min(len(a), len(b)), 0, 0
	for prefix < limit && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix+suffix < limit && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix + suffix
}

// inserted finds the new line nearest to near from which the text is block, indentation aside.
func (a alignment) inserted(block []string, near int) (best int, ok bool) {
	for _, hunk := range a.hunks {
		for i := hunk.ReplStart; i < hunk.ReplEnd; i++ {
			if a.holds(i, block) && (!ok || abs(i-near) < abs(best-near)) {
				best, ok = i, true
			}
		}
	}
	return best, ok
}

func (a alignment) holds(at int, block []string) bool {
	return at+len(block) <= len(a.now) && slices.EqualFunc(a.now[at:at+len(block)], block, func(x, y string) bool {
		return strings.TrimSpace(x) == strings.TrimSpace(y)
	})
}

// movedSuspect is a suspect at the place where its method is now.
type movedSuspect struct {
	localizer.Suspect
	changed bool
	// line follows one of the method's own lines, counted from 1.
	line func(n int) (now int, exists bool)
}

// suspect moves s to where its method is now. ok is false if the method is gone.
func (a alignment) suspect(s localizer.Suspect) (moved movedSuspect, ok bool) {
	first, last := s.Line-1, max(s.Line, s.EndLine)-1
	s.SuspectLines = append([]int{}, s.SuspectLines...)
	moved = movedSuspect{Suspect: s, line: func(n int) (int, bool) { return n, true }}
	if len(a.hunks) == 0 || first < 0 || last >= len(a.old) {
		return moved, !a.gone
	}
	block := a.old[first : last+1]
	start, ok := a.declaration(first, block)
	if !ok {
		return moved, false
	}
	moved.Line = start + 1
	from, to := findName(a.old[first], s.Column-1, s.EndColumn-1, a.now[start])
	if render.InFile(&s) {
		from, to = indent(a.now[start]), len(a.now[start])
	}
	moved.Column, moved.EndColumn = from+1, to+1

	// Aligning the method alone keeps its braces from pairing up with those of its neighbours.
	end := a.end(start, block)
	body := alignment{old: block, now: a.now[start : end+1]}
	body.hunks = lcs.DiffLines(trimmed(body.old), trimmed(body.now))
	moved.EndLine = end + 1
	moved.line = func(n int) (int, bool) {
		if n < s.Line {
			return a.annotation(n, moved.Line-s.Line)
		}
		now, exists := body.line(n - s.Line)
		return start + 1 + now, exists
	}
	moved.SuspectLines = []int{}
	for _, line := range s.SuspectLines {
		if n, exists := moved.line(line); exists && !slices.Contains(moved.SuspectLines, n) {
			moved.SuspectLines = append(moved.SuspectLines, n)
		}
	}
	words := func(lines []string) []string { return strings.Fields(strings.Join(lines, " ")) }
	moved.changed = !slices.Equal(words(body.old), words(body.now)) || slices.ContainsFunc(s.SuspectLines, func(line int) bool {
		if line < 1 || line >= s.Line {
			return false
		}
		n, exists := moved.line(line)
		return !exists || !a.holds(n-1, a.old[line-1:line])
	})
	return moved, true
}

// annotation follows a line above a declaration that has moved by shift. It counts from 1.
func (a alignment) annotation(n, shift int) (now int, exists bool) {
	if n >= 1 && n+shift >= 1 && a.holds(n+shift-1, a.old[n-1:n]) {
		return n + shift, true
	}
	now, exists = a.line(n - 1)
	return now + 1, exists
}

// holdsMethod reports whether the method of s is still there.
func (a alignment) holdsMethod(s localizer.Suspect) bool {
	_, ok := a.suspect(s)
	return ok
}

// declaration finds the first line of the method that was block, from old line first.
func (a alignment) declaration(first int, block []string) (int, bool) {
	near, hunk := a.locate(first)
	if hunk != nil {
		near = hunk.ReplStart
	} else if a.holds(near, block) {
		return near, true
	}
	if n, ok := a.inserted(block, near); ok {
		return n, true
	}
	if hunk == nil {
		return near, true
	}
	if n, ok := a.inserted(block[:1], near); ok {
		return n, true
	}
	return a.mostAlike(first, hunk)
}

// end finds the last line of the method that was block, and now starts at line start.
func (a alignment) end(start int, block []string) int {
	if !a.holds(start, block) && len(block) > 1 {
		// The closing line keeps its depth relative to the declaration.
		closing := block[len(block)-1]
		depth := indent(a.now[start]) + indent(closing) - indent(block[0])
		for n := start + 1; n < len(a.now); n++ {
			if indent(a.now[n]) <= depth && strings.TrimSpace(a.now[n]) == strings.TrimSpace(closing) {
				return n
			}
		}
	}
	return min(start+len(block), len(a.now)) - 1
}

// findName returns the columns in now of the name that was old[from:to].
func findName(old string, from, to int, now string) (int, int) {
	if from < 0 || from >= to || to > len(old) {
		return indent(now), len(now)
	}
	name, expected, best := old[from:to], from+indent(now)-indent(old), -1
	for i := range len(now) {
		if strings.HasPrefix(now[i:], name) && wordStart(now[:i]) == i && wordEnd(now, i+len(name)) == i+len(name) &&
			(best < 0 || abs(i-expected) < abs(best-expected)) {
			best = i
		}
	}
	if best >= 0 {
		return best, best + len(name)
	}
	// It was renamed: take the word before the parameters, or else the line.
	if paren := strings.IndexByte(now, '('); paren > 0 && wordStart(now[:paren]) < paren {
		return wordStart(now[:paren]), paren
	}
	return indent(now), len(now)
}

func wordStart(s string) int { return len(strings.TrimRightFunc(s, isWord)) }

func wordEnd(s string, from int) int { return len(s) - len(strings.TrimLeftFunc(s[from:], isWord)) }

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' }

func trimmed(lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = strings.TrimSpace(line)
	}
	return out
}

func abs(n int) int { return max(n, -n) }
