// Package render writes a result for terminals, Markdown readers and code scanning.
package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	// shownTests and shownLines keep a fault, and a suspect, within a glance.
	shownTests = 3
	shownLines = 4
	// messageLimit and codeLimit are in characters.
	messageLimit = 300
	codeLimit    = 160

	guessNote         = "The evidence singles out no method, so the first suspect is a guess."
	noSuspectsNote    = "No suspects: these failures lead to no method of the project."
	notReproducedNote = "did not reproduce: it may be flaky, or depend on order or a profile"
)

var evidenceNames = map[string]string{
	"report": "test reports", "trace": "traces", "changes": "recent edits", "experiments": "experiments", "agents": "a model's review",
}

// basis says in a sentence what the ranking rests on.
func basis(r *localizer.Result) string {
	names := make([]string, len(r.Evidence))
	for i, name := range r.Evidence {
		names[i] = cmp.Or(evidenceNames[name], name)
	}
	text := "Evidence: " + strings.Join(names, ", ") + "."
	if u := r.Usage; u.Requests > 0 {
		text += fmt.Sprintf(" The model took %d tokens in %d requests.", u.PromptTokens+u.CompletionTokens, u.Requests)
	}
	return text
}

// testLabel names a test without its package.
func testLabel(class, name string) string {
	if !strings.Contains(class, " ") {
		class = class[strings.LastIndexByte(class, '.')+1:]
	}
	if class == "" || name == "" {
		return class + name
	}
	return class + "." + name
}

// complaint is a failure's message, with the exception's type unless that is a plain assertion.
func complaint(exception, message string) string {
	simple := exception[strings.LastIndexByte(exception, '.')+1:]
	switch {
	case message == "":
		return simple
	case simple == "" || strings.Contains(simple, "Assertion") || strings.Contains(simple, "Comparison"):
		return message
	}
	return simple + ": " + message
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

// excerpt returns a suspect's first few suspect lines, each behind its number.
func excerpt(r *localizer.Result, s localizer.Suspect) []string {
	source := strings.Split(r.Sources[s.Path], "\n")
	numbers := s.SuspectLines[:min(len(s.SuspectLines), shownLines)]
	var lines []string
	for _, n := range numbers {
		if n >= 1 && n <= len(source) {
			lines = append(lines, fmt.Sprintf("%*d | %s", len(fmt.Sprint(numbers[len(numbers)-1])), n, strings.TrimSpace(source[n-1])))
		}
	}
	return lines
}

func place(path string, line int) string {
	return fmt.Sprintf("%s:%d", path, line)
}
