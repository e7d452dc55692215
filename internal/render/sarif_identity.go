package render

import (
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// sarifSignature names a suspect within its file, wherever it stands there.
func sarifSignature(s *localizer.Suspect) string {
	switch {
	case InFile(s):
		return s.Label
	case s.Kind == localizer.KindClass:
		return s.Class
	}
	// A field keeps its brackets, since alerts are known by this.
	return s.Class + "." + s.Method + "(" + strings.Join(s.Parameters, ", ") + ")"
}

func sarifLogical(s *localizer.Suspect) object {
	switch {
	case InFile(s):
		return object{"name": sarifSignature(s), "fullyQualifiedName": s.Path + "#" + sarifSignature(s), "kind": "resource"}
	case s.Kind == localizer.KindClass:
		return object{"name": s.Label, "fullyQualifiedName": s.Class, "kind": "type"}
	case s.Kind == localizer.KindField:
		return object{"name": s.Method, "fullyQualifiedName": s.Class + "." + s.Method, "kind": "member"}
	}
	return object{"name": s.Method, "fullyQualifiedName": sarifSignature(s), "kind": "member"}
}

// sarifCause gives the lines of a message that come before the failed tests.
func sarifCause(src sources, f *localizer.Fault, s *localizer.Suspect) (lines []string) {
	if cause := RootCause(f, messageLimit); cause != "" {
		lines = append(lines, "Root cause: "+sarifText(cause))
	}
	if doubt := Doubt(f); doubt != "" {
		lines = append(lines, doubt)
	}
	for _, line := range BriefQuote(s, src.reader(s.Path), shownLines, codeLimit).Diff() {
		lines = append(lines, "Edit: "+sarifText(line))
	}
	return lines
}
