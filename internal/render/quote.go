package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// InFile reports whether a suspect is a place in a resource or a build file, and so has no class.
func InFile(s *localizer.Suspect) bool {
	return s.Kind == localizer.KindResource || s.Kind == localizer.KindBuild
}

var languages = map[string]string{
	".java": "java", ".properties": "properties", ".yml": "yaml", ".yaml": "yaml", ".json": "json", ".toml": "toml",
	".xml": "xml", ".xsd": "xml", ".xsl": "xml", ".html": "html", ".htm": "html", ".xhtml": "html", ".jsp": "jsp",
	".sql": "sql", ".gradle": "groovy", ".kt": "kotlin", ".kts": "kotlin", ".js": "javascript", ".css": "css", ".feature": "gherkin",
}

// Language names a file's language for a code fence. It is "" if unknown.
func Language(file string) string { return languages[strings.ToLower(path.Ext(file))] }

// masked hides the secrets in a line of a suspect's file, as the engine has in its edit.
func masked(s *localizer.Suspect, line string) string {
	if InFile(s) {
		return secret.MaskSetting(line)
	}
	return secret.MaskTokens(line)
}

// diffLine is a line of a unified diff. Its sign is one of "+- @".
type diffLine struct {
	sign byte
	text string
}

// diffOf returns the hunks of a suspect's edit.
func diffOf(s *localizer.Suspect) (lines []diffLine) {
	for line := range strings.Lines(s.Edit) {
		line = strings.TrimRight(line, "\r\n")
		if line != "" && (line[0] == '@' || len(lines) > 0 && line[0] != '\\') {
			lines = append(lines, diffLine{line[0], line[1:]})
		}
	}
	return lines
}

// Quote is what is shown of a suspect's code.
type Quote struct {
	// Edit holds lines of its diff, and More counts those that were left out.
	Edit []string
	More int
	// Lines holds the first suspect lines that Edit does not, each behind its number.
	Lines []string
}

// BriefQuote gives at most limit changed lines, of about width characters, and limit suspect lines.
// source returns a line of the suspect's file, counted from 1.
func BriefQuote(s *localizer.Suspect, source func(line int) string, limit, width int) Quote {
	own := map[string]bool{}
	for _, n := range s.SuspectLines {
		own[strings.TrimSpace(masked(s, source(n)))] = true
	}
	shown, more := chooseChanges(diffOf(s), own, limit)
	q := Quote{More: more, Lines: otherLines(s, source, shown, limit)}
	for i := range shown {
		shown[i].text = safe.Line(shown[i].text, 0)
	}
	if len(shown) == 2 {
		showDifference(&shown[0].text, &shown[1].text, width-len("+ "))
	}
	for _, line := range shown {
		q.Edit = append(q.Edit, safe.Line(string(line.sign)+" "+line.text, width))
	}
	return q
}

// fullQuote gives the diff with its context, as far as that fits in limit lines.
func fullQuote(s *localizer.Suspect, source func(line int) string, limit int) Quote {
	diff := diffOf(s)
	if len(diff) > limit {
		q := BriefQuote(s, source, limit, errorLimit)
		q.Lines = q.Lines[:min(len(q.Lines), shownLines)]
		return q
	}
	q := Quote{Lines: otherLines(s, source, diff, shownLines)}
	for _, line := range diff {
		q.Edit = append(q.Edit, string(line.sign)+line.text)
	}
	return q
}

// chooseChanges keeps limit changed lines in their order. A removed line goes with the one that took
// its place, and the suspect's own come first, since a hunk may also hold its neighbours' lines.
func chooseChanges(diff []diffLine, own map[string]bool, limit int) (shown []diffLine, more int) {
	type change struct{ index, pair int }
	var changes []change
	foreign := map[int]int{}
	removed, added := 0, 0
	for i, line := range diff {
		switch {
		case line.sign != '-' && line.sign != '+':
			removed, added = max(removed, added), max(removed, added)
		case strings.TrimSpace(line.text) == "":
		case line.sign == '-':
			changes, foreign[removed] = append(changes, change{i, removed}), 1
			removed++
		default:
			changes, foreign[added] = append(changes, change{i, added}), 1
			if own[strings.TrimSpace(line.text)] {
				foreign[added] = 0
			}
			added++
		}
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(foreign[a.pair]-foreign[b.pair], a.pair-b.pair) })
	kept := changes[:min(len(changes), limit)]
	slices.SortFunc(kept, func(a, b change) int { return a.index - b.index })
	for _, c := range kept {
		shown = append(shown, diff[c.index])
	}
	return shown, len(changes) - len(kept)
}

// showDifference drops the start that two long lines share, so that a cut leaves what differs.
func showDifference(a, b *string, width int) {
	const lead = 20
	x, y, same := []rune(*a), []rune(*b), 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	if from := min(same-lead, max(len(x), len(y))-width+utf8.RuneCountInString("…")); from > 1 {
		*a, *b = "…"+string(x[from:]), "…"+string(y[from:])
	}
}

func otherLines(s *localizer.Suspect, source func(line int) string, shown []diffLine, limit int) (lines []string) {
	var numbers []int
	var texts []string
	for _, n := range s.SuspectLines {
		if len(numbers) == limit {
			break
		}
		text := strings.TrimSpace(masked(s, source(n)))
		if text != "" && !slices.ContainsFunc(shown, func(l diffLine) bool { return l.sign != '-' && strings.TrimSpace(l.text) == text }) {
			numbers, texts = append(numbers, n), append(texts, text)
		}
	}
	for i, n := range numbers {
		lines = append(lines, fmt.Sprintf("%*d | %s", len(fmt.Sprint(slices.Max(numbers))), n, texts[i]))
	}
	return lines
}

// Diff returns the lines of the edit, and one that counts the rest.
func (q Quote) Diff() []string {
	if q.More == 0 {
		return q.Edit
	}
	return append(slices.Clone(q.Edit), "… and "+Count(q.More, "more changed line"))
}
