package localizer

import (
	"fmt"
	"time"
)

// ResultVersion is the version of the JSON form of [Result].
const ResultVersion = 1

// Result is the outcome of a localization. Paths are relative to the workspace, with forward
// slashes, and lines count from 1. A Result is not changed once it has been handed out.
type Result struct {
	Version int    `json:"version"`
	Status  Status `json:"status"`
	// Outdated is set if the project has been edited since Status became known.
	Outdated bool `json:"outdated,omitempty"`
	// Fixed counts the failures in the reports that pass on the project as it is now.
	Fixed int `json:"fixed,omitempty"`
	// BuildErrors says why the build failed, if it did.
	BuildErrors []BuildError `json:"buildErrors,omitempty"`
	Tests       TestCounts   `json:"tests"`
	// Evidence lists what was used, of "report", "trace", "changes", "trials", "experiments" and "agents".
	Evidence []string `json:"evidence"`
	Faults   []Fault  `json:"faults"`
	// AlsoChanged lists the recent edits that nothing ties to any failure, less those among the suspects.
	AlsoChanged []Step `json:"alsoChanged,omitempty"`
	// Model names the model that wrote the rationales.
	Model    string   `json:"model,omitempty"`
	Usage    Usage    `json:"usage"`
	Warnings []string `json:"warnings"`
	// Trials holds the time that each trial of a change took.
	Trials []time.Duration `json:"-"`
	// Sources holds the analysed text of the files that the result points into, by path, in UTF-8
	// with "\n" line endings.
	Sources map[string]string `json:"-"`
}

// TestCounts counts the tests in the reports.
type TestCounts struct {
	Total   int `json:"total"`
	Failed  int `json:"failed"`
	Flaky   int `json:"flaky"`
	Skipped int `json:"skipped"`
}

// String says how the tests went, such as "1 of 18 tests failed, 2 skipped".
func (c TestCounts) String() string {
	text := fmt.Sprintf("%d of %s failed", c.Failed, count(c.Total, "test"))
	if c.Flaky > 0 {
		text += fmt.Sprintf(", %d flaky", c.Flaky)
	}
	if c.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", c.Skipped)
	}
	return text
}

// Usage counts what was sent to the model and received from it.
type Usage struct {
	Requests         int `json:"requests"`
	PromptTokens     int `json:"promptTokens"`
	CompletionTokens int `json:"completionTokens"`
}

// Fault is a set of failed tests with one cause.
type Fault struct {
	FailedTests []FailedTest `json:"failedTests"`
	// Guess is set if the evidence singles out no suspect, however many of them are shown.
	Guess bool `json:"guess"`
	// Unexplained estimates the chance that the cause is none of the candidates. With their
	// confidences it sums to 1.
	Unexplained float64 `json:"unexplained"`
	// RootCause is the innermost cause of the failures, where that is not the failure itself.
	RootCause *RootCause `json:"rootCause,omitempty"`
	// Proof is the undo that cures it, or else its Patch. EditsInnocent is set if it fails in the same
	// way with all recent edits undone, which then do not count.
	Proof         *Proof `json:"proof,omitempty"`
	Patch         *Patch `json:"patch,omitempty"`
	EditsInnocent bool   `json:"editsInnocent,omitempty"`
	// Untraced is set if none of its tests has a trace, which makes the ranking weak.
	Untraced bool `json:"-"`
	// Behavior, Causes and SuspiciousClass are a model's text.
	Behavior        string           `json:"behavior,omitempty"`
	Causes          []string         `json:"causes,omitempty"`
	SuspiciousClass *SuspiciousClass `json:"suspiciousClass,omitempty"`
	Suspects        []Suspect        `json:"suspects"`
}

// RootCause is an exception that has no cause.
type RootCause struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// Kind says what a suspect is.
type Kind string

// The kinds. A method need not have a body, and a class is its annotations and its header.
const (
	KindMethod   Kind = "method"
	KindField    Kind = "field"
	KindClass    Kind = "class"
	KindResource Kind = "resource"
	KindBuild    Kind = "build"
)

// FailedTest is a test that failed.
type FailedTest struct {
	Class   string `json:"class"`
	Name    string `json:"name"`
	Message string `json:"message"`
	// Type is the exception's class.
	Type string `json:"type,omitempty"`
	// Path and Line locate the failing assertion, or else the test. They are empty if unknown.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	// DidNotReproduce is set when the test passed on a re-run, although nothing had changed.
	DidNotReproduce bool `json:"didNotReproduce,omitempty"`
	// FailsAfter names the test after which it fails, although it passes alone.
	FailsAfter string `json:"failsAfter,omitempty"`
	// Crashed is set when the test's JVM ended while it ran.
	Crashed bool `json:"crashed,omitempty"`
}

// SuspiciousClass is the class that the agents chose to search, and why.
type SuspiciousClass struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Suspect is a place that may hold a fault.
type Suspect struct {
	Rank int  `json:"rank"`
	Kind Kind `json:"kind"`
	// Class is the name that stack traces use, such as "shop.Cart$Line". For a resource or a build
	// file, it and Method are empty. For a field, Method is the field's name.
	Class      string   `json:"class"`
	Method     string   `json:"method"`
	Parameters []string `json:"parameters"`
	// Label names the suspect for a reader, such as "Pricing.discounted(int, Coupon)".
	Label string `json:"label"`
	Path  string `json:"path"`
	// Line holds the method's name. Column is the name's first byte in UTF-8 and EndColumn the byte
	// after its last, both counted from 1.
	Line         int   `json:"line"`
	Column       int   `json:"column"`
	EndColumn    int   `json:"endColumn"`
	EndLine      int   `json:"endLine"`
	SuspectLines []int `json:"suspectLines"`
	// Edit is the recent edit to it, as a unified diff.
	Edit string `json:"edit,omitempty"`
	// Proof is a change that made the fault's tests pass, and that touches the suspect.
	Proof *Proof `json:"proof,omitempty"`
	// Values are those on the lines of it that a failed test ran.
	Values []LineValues `json:"values,omitempty"`
	// Score orders the suspects. Confidence estimates the chance that this one is at fault.
	Score      float64            `json:"score"`
	Confidence float64            `json:"confidence"`
	Signals    map[string]float64 `json:"signals"`
	// Facts are measured, the most telling first.
	Facts []string `json:"facts"`
	// Statements serves [Suspect.FactsAt].
	Statements []Statement `json:"-"`
	// CallPath leads from the test to the suspect's caller.
	CallPath []Step `json:"callPath,omitempty"`
	// CallPathInSource is set if CallPath is only a way that the source allows. Otherwise it happened.
	CallPathInSource bool    `json:"callPathInSource,omitempty"`
	Verdict          Verdict `json:"verdict"`
	// Rationale and Fix are a model's text.
	Rationale string `json:"rationale,omitempty"`
	Fix       string `json:"fix,omitempty"`
	// FixVerdict says how the trial of Fix ended, or that there was none. It is empty if Fix is.
	FixVerdict Outcome `json:"fixVerdict,omitempty"`
}

// Step is a method on the way from a test to a suspect. Line is that of the call, where it is
// known, and else that of the method.
type Step struct {
	Label string `json:"label"`
	Path  string `json:"path"`
	Line  int    `json:"line"`
}

// Verdict is a model's judgement of a suspect.
type Verdict string

// The verdicts.
const (
	VerdictUnreviewed Verdict = "unreviewed"
	VerdictBuggy      Verdict = "buggy"
	VerdictClean      Verdict = "clean"
)

// guessBelow is the confidence under which a first suspect is wrong far more often than right.
const guessBelow = 0.25

// IsGuess reports whether the evidence singles out no suspect, so that the first is a guess.
// For a fault of a [Result], that is [Fault.Guess].
func (f Fault) IsGuess() bool {
	// A formula gives no confidence at all.
	if len(f.Suspects) == 0 || f.Suspects[0].Confidence == 0 {
		return f.Guess
	}
	first := f.Suspects[0].Confidence
	return f.Guess || first < guessBelow || first < f.Unexplained || len(f.Suspects) > 1 && f.Suspects[1].Confidence == first
}
