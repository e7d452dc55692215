package server

import (
	"cmp"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// relatedTests limits the failed tests that one diagnostic points to. The others are the limits
// where related information takes the hover's room.
const (
	relatedTests   = 3
	stackedTests   = 1
	stackedCallers = 2
)

func (v *view) diagnostics(path string) []protocol.Diagnostic {
	var diagnostics []protocol.Diagnostic
	for _, m := range v.marks(path) {
		severity := protocol.DiagnosticSeverityInformation
		if m.Rank == 1 {
			severity = protocol.DiagnosticSeverityWarning
		}
		message := m.heading() + " for " + m.tests()
		if len(m.Facts) > 0 {
			message += ": " + plain(m.Facts[0], reasonLimit)
		}
		diagnostics = append(diagnostics, protocol.Diagnostic{
			Range:              v.name(m.Suspect).Range,
			Severity:           severity,
			Source:             protocol.NewOptional("agentfl"),
			Message:            protocol.String(plain(message, 0)),
			RelatedInformation: v.related(m),
		})
	}
	return diagnostics
}

// related leads from the failing assertions along the call path to the suspect lines.
func (v *view) related(m mark) []protocol.DiagnosticRelatedInformation {
	var related []protocol.DiagnosticRelatedInformation
	add := func(path string, line int, message string) {
		if path != "" && line > 0 {
			related = append(related, protocol.DiagnosticRelatedInformation{Location: v.line(path, line), Message: plain(message, reasonLimit)})
		}
	}
	tests, lines := relatedTests, m.SuspectLines
	callers := slices.DeleteFunc(slices.Clone(m.CallPath), func(step localizer.Step) bool {
		return v.assertions[assertion{step.Path, step.Line, m.faultIndex}]
	})
	if v.client.stackedHover {
		tests, lines, callers = stackedTests, nil, callers[max(0, len(callers)-stackedCallers):]
	}
	for _, test := range m.fault.FailedTests {
		if len(related) == tests {
			break
		}
		if test.Path != "" {
			add(test.Path, test.Line, testName(test)+" fails: "+cmp.Or(test.Message, test.Type, "no message"))
		}
	}
	for _, step := range callers {
		add(step.Path, step.Line, "Called through "+step.Label)
	}
	for _, line := range lines {
		add(m.Path, line, "Suspect line")
	}
	return related
}
