package server

import (
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// suspectID names a suspect in a later run, as far as possible wherever it then stands in its file.
type suspectID struct {
	Path  string `json:"path"`
	Class string `json:"class"`
	// Name is the label of a place in a resource or a build file.
	Name       string `json:"name"`
	Parameters string `json:"parameters"`
	// Kind tells a field from a method of its name. Older dismissals have none, and are of either.
	Kind localizer.Kind `json:"kind,omitempty"`
	// Line is set if other places in the file may have the same label.
	Line int `json:"line,omitempty"`
}

func nameOf(s *localizer.Suspect) suspectID {
	if render.InFile(s) {
		return suspectID{Path: s.Path, Name: s.Label, Kind: s.Kind}
	}
	return suspectID{Path: s.Path, Class: s.Class, Name: s.Method, Parameters: strings.Join(s.Parameters, ","), Kind: s.Kind}
}

// names reports whether id is that of a suspect, whose position is in the analysed text.
func (id suspectID) names(s *localizer.Suspect) bool {
	other := nameOf(s)
	if id.Kind == "" && s.Kind != localizer.KindClass {
		other.Kind = ""
	}
	if id.Line > 0 {
		other.Line = s.Line
	}
	return id == other
}

// idOf names one of the view's suspects.
func (v *view) idOf(s *localizer.Suspect) suspectID {
	id := nameOf(s)
	if line := v.analysedLine[s]; render.InFile(s) && !hasOwnLabel(s, line, newText(v.answer.result.Sources[s.Path])) {
		id.Line = line
	}
	return id
}

// hasOwnLabel reports whether the name in a label is surely that of one place in its file. Lines of a
// template can be alike, and the items of a list in YAML go by the list's key.
func hasOwnLabel(s *localizer.Suspect, line int, source *text) bool {
	_, name, _ := strings.Cut(strings.TrimSuffix(s.Label, "…"), ": ")
	own := strings.TrimSpace(source.line(line - 1))
	if render.Language(s.Path) == "yaml" {
		name = name[strings.LastIndexByte(name, '.')+1:] + ": "
		return strings.Contains(own, name) && strings.Count(source.content, name) == 1
	}
	return name != "" && strings.Count(source.content, name) == 1 && (strings.Contains(own, name) || s.EndLine > s.Line)
}
