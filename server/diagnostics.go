package server

import (
	"cmp"

	"go.lsp.dev/protocol"
)

// relatedTests limits the failed tests that one diagnostic points to.
const relatedTests = 3

func (v *view) diagnostics(path string) []protocol.Diagnostic {
	var diagnostics []protocol.Diagnostic
	for _, m := range v.marks(path) {
		severity := protocol.DiagnosticSeverityInformation
		if m.Rank == 1 {
			severity = protocol.DiagnosticSeverityWarning
		}
		message := m.heading() + " for " + m.fault.tests()
		if len(m.Facts) > 0 {
			message += ": " + plain(m.Facts[0], reasonLimit)
		}
		diagnostics = append(diagnostics, protocol.Diagnostic{
			Range:              v.name(m.suspect).Range,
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
	for _, test := range m.fault.FailedTests {
		if len(related) < relatedTests {
			add(test.Path, test.Line, testName(test)+" fails: "+cmp.Or(test.Message, test.Type, "no message"))
		}
	}
	for _, step := range m.CallPath {
		add(step.Path, step.Line, "Called through "+step.Label)
	}
	for _, line := range m.SuspectLines {
		add(m.Path, line, "Suspect line")
	}
	return related
}
