package rank

import (
	"slices"
	"strings"
	"unicode"
)

// follow finds the code that gave the wrong value, or else the line that threw, and the names that it reads.
func (v *view) follow() {
	var text string
	v.source, v.reader = v.wrongValueSource(), nil
	if frames := v.rootFrames(); v.source != nil {
		v.reader, text = v.source.Element, v.ranker.Bodies[v.source.Element].Text
	} else if len(frames) > 0 {
		v.reader = frames[0].Element
		body, line := v.ranker.Bodies[v.reader].Text, frames[0].Line-v.reader.StartLine
		if text = linesOf(body, line, line); strings.Contains(text, "throw ") {
			text = linesOf(body, line-2, line) // Its condition.
		}
	}
	clear(v.read)
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		v.read[name] = true
	}
}

// writeOf returns the last line that ran of those where a method changes a field that the failing
// code reads, or nil. Names stand for fields, so both must be of one file. What is on the stack has its own signal.
func (v *view) writeOf(n *node) *write {
	if n.detail() == nil || n.stack != nil || n == v.source || v.reader == nil || n.Element.Path != v.reader.Path {
		return nil
	}
	for i, w := range slices.Backward(n.profile.writes) {
		if v.read[w.name] && slices.Contains(n.run.Lines, int32(n.Element.StartLine+w.line)) {
			return &n.profile.writes[i]
		}
	}
	return nil
}
