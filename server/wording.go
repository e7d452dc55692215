package server

import (
	"fmt"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// Limits in characters.
const (
	nameLimit    = 70
	reasonLimit  = 160
	messageLimit = 500
)

// VS Code makes links of "[a](command:b)" in messages and progress, and icons of "$(a)" in lenses.
var inert = strings.NewReplacer("](", "] (", "$(", "$ (")

// plain makes s fit for a field that the protocol calls plain text.
func plain(s string, limit int) string { return inert.Replace(safe.Line(s, limit)) }

// heading starts every diagnostic, lens and hover, as in "#1 suspect".
func (m mark) heading() string {
	var notes []string
	if m.Rank == 1 && m.fault.Guess {
		notes = append(notes, "a guess")
	}
	if m.Proof != nil && m.Proof.Kind == localizer.ProofUndo {
		notes = append(notes, "proved")
	}
	if m.beforeBuild {
		notes = append(notes, render.BeforeBuildNote)
	}
	if m.changed {
		notes = append(notes, "edited since the run")
	}
	heading := fmt.Sprintf("#%d suspect", m.Rank)
	if len(notes) > 0 {
		heading += " (" + strings.Join(notes, "; ") + ")"
	}
	return heading
}

func testName(test localizer.FailedTest) string { return safe.Line(render.TestLabel(test), nameLimit) }

// tests names the mark's fault by its failed tests.
func (m mark) tests() string {
	f := m.fault
	if len(f.FailedTests) == 0 {
		return "the failed tests"
	}
	name := testName(f.FailedTests[0])
	if more := len(f.FailedTests) - 1; more > 0 {
		name += fmt.Sprintf(" and %d more", more)
	}
	return name
}

// outcome goes between the name of one of the mark's tests and its message.
func (m mark) outcome(test localizer.FailedTest) string {
	switch {
	case test.Crashed:
		return " crashed: "
	case m.beforeBuild:
		return " failed: "
	}
	return " fails: "
}
