package testrun

import (
	"strings"
	"unicode"
)

// IsClassName reports whether s holds only what Java's names of classes hold, with or without a
// package. What a run calls a class can be any text.
func IsClassName(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune("._$", r)
	})
}
