// Package safe keeps the text of users and models from acting as markup or terminal commands.
package safe

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Text spells out control characters and direction overrides, but keeps tabs and line breaks.
func Text(s string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Line is [Text] on one line of at most limit characters. A limit of 0 cuts nothing.
func Line(s string, limit int) string {
	var lines []string
	for line := range strings.Lines(Text(s)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, strings.ReplaceAll(line, "\t", " "))
		}
	}
	s = strings.Join(lines, " ")
	if runes := []rune(s); limit > 0 && len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return s
}

// Code returns s as one Markdown code span.
func Code(s string) string {
	s = Line(s, 0)
	if s == "" {
		return ""
	}
	if strings.HasPrefix(s, "`") || strings.HasSuffix(s, "`") {
		s = " " + s + " "
	}
	fence := fenceFor(s, "`")
	return fence + s + fence
}

// Block returns s as a fenced Markdown code block, with no line break after it.
func Block(language, s string) string {
	s = strings.TrimRight(Text(s), "\n")
	fence := fenceFor(s, "```")
	return fence + language + "\n" + s + "\n" + fence
}

func fenceFor(s, fence string) string {
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence
}

// Markdown returns s as one line of Markdown that reads as s does. Words that could act as markup
// or turn into links go into code spans, since Neovim would show backslash escapes.
func Markdown(s string) string {
	words := strings.Split(Line(s, 0), " ")
	var out, code []string
	flush := func() {
		if len(code) > 0 {
			out = append(out, Code(strings.Join(code, " ")))
			code = nil
		}
	}
	quotedTo := -1
	for i, word := range words {
		// Quoted code reads better as one span than as several.
		if i > quotedTo && strings.HasPrefix(word, `"`) {
			if n := slices.IndexFunc(words[i:], endsQuote); n > 0 && slices.ContainsFunc(words[i:i+n+1], isMarkup) {
				quotedTo = i + n
			}
		}
		if i <= quotedTo || isMarkup(word) || i == 0 && startsBlock(word) {
			code = append(code, word)
			continue
		}
		flush()
		out = append(out, word)
	}
	flush()
	return strings.Join(out, " ")
}

func endsQuote(word string) bool {
	return strings.Contains(strings.ReplaceAll(strings.TrimPrefix(word, `"`), `\"`, ""), `"`)
}

func isMarkup(word string) bool {
	_, afterColon, _ := strings.Cut(word, ":")
	return strings.ContainsAny(word, "\\`*_[]<>&~|$@#") || afterColon != "" ||
		strings.Contains(strings.ToLower(word), "www.")
}

// startsBlock reports whether a line that starts with word would be a list, rule or heading.
func startsBlock(word string) bool {
	marker := strings.TrimLeft(word, "0123456789")
	return word != "" && strings.Trim(word, "-+=") == "" || marker != word && (marker == "." || marker == ")")
}
