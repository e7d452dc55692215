// Package rank turns evidence into faults with ranked suspects. It does no I/O.
package rank

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// Fault is a set of failures with one cause.
type Fault struct {
	Failures []*evidence.Failure
	// Suspects holds every candidate, most suspicious first.
	Suspects []Suspect

	// The agents fill in the rest.
	Behavior        string
	Causes          []string
	SuspiciousClass *code.Class
	ClassReason     string
}

// Suspect is a method that may hold a fault.
type Suspect struct {
	Element *code.Element
	// Score orders the suspects. Confidence estimates the chance that this one is at fault.
	Score, Confidence float64
	Signals           map[string]float64
	// Facts are measured, and written for a reader, the most telling first.
	Facts []string
	// Lines are the method's most suspicious lines, sorted.
	Lines []int
	// Path leads from the test to the method's caller. It may be empty.
	Path []evidence.Frame

	// The agents fill in the rest.
	Verdict        Verdict
	Rationale, Fix string
}

// Verdict is a model's judgement of a suspect.
type Verdict uint8

// The verdicts.
const (
	Unreviewed Verdict = iota
	Buggy
	Clean
)
