package server

import (
	"cmp"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// relatedTests limits the failed tests that one diagnostic points to.
const relatedTests = 3

func (v *view) diagnostics(path string) []protocol.Diagnostic {
	diagnostics := v.buildDiagnostics(path)
	for _, m := range v.marks(path) {
		severity := protocol.DiagnosticSeverityInformation
		if m.Rank == 1 {
			severity = protocol.DiagnosticSeverityWarning
		}
		diagnostics = append(diagnostics, protocol.Diagnostic{
			Range:              v.name(m.Suspect).Range,
			Severity:           severity,
			Source:             protocol.NewOptional("agentfl"),
			Message:            protocol.String(m.message()),
			RelatedInformation: v.related(m),
		})
	}
	return diagnostics
}

func (m mark) message() string {
	message := m.heading() + " for " + m.tests()
	if len(m.Facts) > 0 {
		message += ": " + plain(m.Facts[0], reasonLimit)
	}
	return plain(message, 0)
}

// buildDiagnostics marks the errors of a failed build. Once their file is edited they may be mended,
// so they then stop counting as errors.
func (v *view) buildDiagnostics(path string) (diagnostics []protocol.Diagnostic) {
	for _, e := range v.BuildErrors {
		if e.Path != path {
			continue
		}
		severity, heading := protocol.DiagnosticSeverityError, "The build failed: "
		if len(v.files[path].built.hunks) > 0 {
			severity, heading = protocol.DiagnosticSeverityInformation, "The build failed, before this file was edited: "
		}
		diagnostics = append(diagnostics, protocol.Diagnostic{
			Range:    v.line(path, max(e.Line, 1)).Range,
			Severity: severity,
			Source:   protocol.NewOptional("agentfl"),
			Message:  protocol.String(heading + plain(e.Message, messageLimit)),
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
		// It takes the hover's room.
		tests, lines, callers = 1, nil, nil
	}
	placed := slices.IndexFunc(m.fault.FailedTests, func(test localizer.FailedTest) bool { return test.Path != "" && test.Line > 0 })
	if cause := render.RootCause(m.fault, reasonLimit); cause != "" && placed >= 0 {
		add(m.fault.FailedTests[placed].Path, m.fault.FailedTests[placed].Line, "Root cause: "+cause)
		if !v.client.stackedHover {
			tests++
		}
	}
	for _, test := range m.fault.FailedTests {
		if len(related) == tests {
			break
		}
		add(test.Path, test.Line, testName(test)+m.outcome(test)+cmp.Or(test.Message, test.Type, "no message"))
	}
	through := "Called through "
	if m.CallPathInSource {
		through = "May be called through "
	}
	for _, step := range callers {
		add(step.Path, step.Line, through+step.Label)
	}
	for _, line := range lines {
		add(m.Path, line, "Suspect line")
	}
	return related
}
