package llm

import (
	"strings"
	"unicode/utf8"
)

// Tokens estimates the tokens in text. Each server has its own tokenizer, so this counts the
// pieces that all of them split text into: parts of words, digits, signs and runs of space.
func Tokens(text string) int {
	_, tokens := scan(text, len(text))
	return tokens
}

// Clip cuts text to about limit tokens, and marks the cut.
func Clip(text string, limit int) string {
	end, _ := scan(text, limit)
	switch {
	case end == len(text):
		return text
	case limit <= 0:
		return ""
	}
	return strings.TrimSpace(text[:end]) + " …"
}

// scan returns how many bytes of text fit into limit tokens, and the tokens that they take.
func scan(text string, limit int) (end, tokens int) {
	const lettersPerToken, spacesPerToken = 7, 8
	var run int
	previous := '\n'
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		cost := 1
		switch {
		case isLower(r) && (isLower(previous) || isUpper(previous)):
			if run++; run%lettersPerToken != 0 {
				cost = 0
			}
		case r == ' ' && previous == ' ':
			if run++; run%spacesPerToken != 1 {
				cost = 0
			}
		case r == ' ':
			run, cost = 0, 0
		default:
			run, cost = 0, (size+1)/2
		}
		if tokens+cost > limit {
			break
		}
		end, tokens, previous = end+size, tokens+cost, r
	}
	return end, tokens
}

func isLower(r rune) bool { return 'a' <= r && r <= 'z' }
func isUpper(r rune) bool { return 'A' <= r && r <= 'Z' }
