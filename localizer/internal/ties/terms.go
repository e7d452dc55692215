package ties

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// term is a word in one spelling for all, so that first_name, first-name and firstName are one.
type term = string

// terms holds each term of a text with the way in which the text first spells it.
type terms map[term]string

var (
	// compound matches words, and the keys, paths and numbers made of them.
	compound = regexp.MustCompile(`[\pL\pN_]+(?:[-./][\pL\pN_]+)*`)
	literal  = regexp.MustCompile(`(?s)""".*?"""|"(?:\\.|[^"\\\n])*"|\b\d[\d_.]*`)
	accessor = regexp.MustCompile(`^(?:get|set|is)(\p{Lu}.*)`)
	joiners  = strings.NewReplacer("_", "", "-", "")
)

// commonWords are in any message or any code, however rare in one project.
var commonWords = strings.Fields(`actual and any are been boolean but call can cannot class com could error exception expected expecting
	failed false final for found from has have int java lang long masked may method name nested net new not null org override private
	protected public static string that the this true type util value void was were when while with`)

func (t terms) add(word string) {
	key := strings.ToLower(joiners.Replace(word))
	isNumber := key != "" && unicode.IsDigit(rune(key[0]))
	if _, common := slices.BinarySearch(commonWords, key); common || len(key) < 2 || len(key) < 3 && !isNumber || len(key) > 120 {
		return
	}
	if _, ok := t[key]; !ok {
		t[key] = word
	}
}

// addText adds the words of a text, and its keys and paths both whole and in pieces.
func (t terms) addText(text string) terms {
	for _, whole := range compound.FindAllString(text, -1) {
		t.add(whole)
		if unicode.IsDigit(rune(whole[0])) && !strings.Contains(whole, "/") {
			continue // A number, a version or a date is one word.
		}
		for word := range strings.FieldsFuncSeq(whole, func(r rune) bool { return r == '.' || r == '/' }) {
			t.add(word)
			if property := accessor.FindStringSubmatch(word); property != nil {
				t.add(property[1])
			}
		}
	}
	return t
}

// addLiterals adds the words of the strings and numbers in a piece of code.
func (t terms) addLiterals(code string) terms {
	for _, text := range literal.FindAllString(code, -1) {
		t.addText(text)
	}
	return t
}

// differing returns the terms that only one of two texts has.
func differing(a, b string) terms {
	first, second := terms{}.addText(a), terms{}.addText(b)
	for key, word := range second {
		if _, both := first[key]; both {
			delete(first, key)
		} else {
			first[key] = word
		}
	}
	return first
}

// isNearMiss reports whether two terms differ as a slip would make them: by a letter that is added,
// lost, changed or swapped, or by a short ending.
func isNearMiss(a, b term) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	start := 0
	for start < len(a) && a[start] == b[start] {
		start++
	}
	end := 0
	for end < len(a)-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	x, y := a[start:len(a)-end], b[start:len(b)-end]
	swapped := len(x) == 2 && len(y) == 2 && x[0] == y[1] && x[1] == y[0]
	return a != b && (len(y) <= 1 || swapped || x == "" && end == 0 && len(y) <= 3 || len(a) >= 12 && len(y) <= 3)
}
