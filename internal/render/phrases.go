// Package render writes a result for terminals, Markdown readers and code scanning.
package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	// shownTests and shownLines keep a fault, and a suspect, within a glance.
	shownTests = 3
	shownLines = 4
	// These limits are in characters.
	messageLimit = 300
	errorLimit   = 1000
	codeLimit    = 160

	guessNote         = "The evidence singles out no suspect, so the first is a guess."
	noSuspectsNote    = "No suspects: these failures lead to nothing in the project."
	noneLeftNote      = "No suspects: these failures lead to nothing in the project, other than what you have dismissed or deleted."
	changedNote       = "Edited since the run, so the rest may be out of date"
	crashedNote       = "its JVM ended while it ran"
	notReproducedNote = "did not reproduce: it may be flaky, or depend on order or a profile"
)

var evidenceNames = map[string]string{
	"report": "test reports", "trace": "traces", "changes": "recent edits", "trials": "trials", "experiments": "experiments", "agents": "a model's review",
}

// Evidence names in a sentence what the ranking rests on.
func Evidence(r *localizer.Result) string {
	names := make([]string, len(r.Evidence))
	for i, name := range r.Evidence {
		names[i] = cmp.Or(evidenceNames[name], name)
	}
	return "Evidence: " + strings.Join(names, ", ") + "."
}

// evidenceAndUsage adds what the model cost.
func evidenceAndUsage(r *localizer.Result) string {
	text := Evidence(r)
	if u := r.Usage; u.Requests > 0 {
		text += fmt.Sprintf(" The model took %d tokens in %d requests.", u.PromptTokens+u.CompletionTokens, u.Requests)
	}
	return text
}

// Count puts a number before a noun, as in "1 warning" and "2 warnings".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// TestLabel names a test without its package. A class with a space is a display name, and has none.
func TestLabel(test localizer.FailedTest) string {
	class, name := test.Class, test.Name
	if !strings.Contains(class, " ") {
		class = class[strings.LastIndexByte(class, '.')+1:]
	}
	if class == "" || name == "" {
		return class + name
	}
	return class + "." + name
}

// testNote is what a reader must know of a failed test besides its message, if anything.
func testNote(test localizer.FailedTest) string {
	switch {
	case test.Crashed:
		return crashedNote
	case test.FailsAfter != "":
		return "it passes alone, and fails after " + safe.Line(test.FailsAfter, messageLimit)
	case test.DidNotReproduce:
		return notReproducedNote
	}
	return ""
}

// failureMessage is a failure's message, with the exception's type unless that is a plain assertion.
func failureMessage(test localizer.FailedTest) string {
	exception, message := test.Type, test.Message
	simple := exception[strings.LastIndexByte(exception, '.')+1:]
	switch {
	case message == "":
		return simple
	case simple == "" || strings.Contains(simple, "Assertion") || strings.Contains(simple, "Comparison"):
		return message
	}
	return simple + ": " + message
}

// caveat is what a reader must know before a fault's suspects, if anything.
func caveat(f *localizer.Fault, escape func(string) string) string {
	trials := escape(TrialNote(f))
	switch {
	case len(f.Suspects) == 0:
		return strings.TrimSpace(trials + " " + noSuspectsNote)
	case f.Guess:
		return strings.TrimSpace(trials + " " + guessNote + " " + Doubt(f))
	}
	return strings.TrimSpace(trials + " " + Doubt(f))
}

// strength gives a suspect's confidence, or its score where a formula gave no confidence.
func strength(f localizer.Fault, s localizer.Suspect) string {
	switch {
	case f.Suspects[0].Confidence == 0:
		return fmt.Sprintf("score %.3g", s.Score)
	case s.Confidence < 0.005:
		return "<1%"
	case s.Confidence >= 0.995:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*s.Confidence)
}

// sources splits each file of a result into lines once, however many suspects it holds.
type sources struct {
	texts map[string]string
	split map[string][]string
}

func sourcesOf(r *localizer.Result) sources { return sources{r.Sources, map[string][]string{}} }

func (src sources) lines(path string) []string {
	if src.split[path] == nil {
		src.split[path] = strings.Split(src.texts[path], "\n")
	}
	return src.split[path]
}

// reader returns a function that gives a line of a file, counted from 1, or "" if there is none.
func (src sources) reader(path string) func(line int) string {
	return func(n int) string {
		if lines := src.lines(path); 1 <= n && n <= len(lines) {
			return lines[n-1]
		}
		return ""
	}
}

func place(path string, line int) string {
	return fmt.Sprintf("%s:%d", path, line)
}
