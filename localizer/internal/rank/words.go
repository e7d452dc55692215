package rank

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// words splits a name at case changes, digits and punctuation into sorted, distinct, lower-case
// words, less those that only say that something is a test.
func words(name string) []string {
	var out []string
	runes := []rune(name)
	start := 0
	for i := 0; i <= len(runes); i++ {
		separator := i == len(runes) || !unicode.IsLetter(runes[i]) && !unicode.IsDigit(runes[i])
		if !separator && !startsWord(runes, i) {
			continue
		}
		if word := strings.ToLower(string(runes[start:i])); word != "" && word != "test" && word != "tests" {
			out = append(out, word)
		}
		start = i
		if separator {
			start++
		}
	}
	slices.Sort(out)
	return slices.Compact(out)
}

func startsWord(runes []rune, i int) bool {
	if i == 0 {
		return false
	}
	previous, current := runes[i-1], runes[i]
	if unicode.IsDigit(previous) != unicode.IsDigit(current) {
		return true
	}
	// The last capital of an acronym starts the next word, as in "XMLParser".
	beforeLower := i+1 < len(runes) && unicode.IsLower(runes[i+1])
	return unicode.IsUpper(current) && (!unicode.IsUpper(previous) || beforeLower)
}

func stems(name string) []string {
	out := words(name)
	for i, word := range out {
		out[i] = english.Stem(word, false)
	}
	slices.Sort(out)
	return slices.Compact(out)
}

// classWords returns the words of a class's name without its package.
func classWords(name string) []string {
	name = name[strings.LastIndexByte(name, '.')+1:]
	return slices.DeleteFunc(words(name), func(word string) bool {
		return word == "it" || word == "case" || unicode.IsDigit(rune(word[0])) && strings.Contains(name, "$"+word)
	})
}

// memo remembers the results of f.
func memo[K comparable, V any](f func(K) V) func(K) V {
	known := map[K]V{}
	return func(key K) V {
		value, ok := known[key]
		if !ok {
			value = f(key)
			known[key] = value
		}
		return value
	}
}
