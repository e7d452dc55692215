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
	compound    = regexp.MustCompile(`[\pL\pN_]+(?:[-./][\pL\pN_]+)*`)
	literal     = regexp.MustCompile(`(?s)""".*?"""|"(?:\\.|[^"\\\n])*"|\b\d[\d_.]*`)
	accessor    = regexp.MustCompile(`^(?:get|set|is)(\p{Lu}.*)`)
	spelledName = regexp.MustCompile(`["'{][\pL\pN_./-]+["'}]|[\pL\pN]*(?:[-_./]\pL|\p{Ll}\p{Lu})[\pL\pN_./-]*`)
	joiners     = strings.NewReplacer("_", "", "-", "")
)

const digits = "0123456789"

// commonWords are in any message or any code, however rare in one project.
var commonWords = strings.Fields(`actual and any are been boolean but call can cannot class com could error exception expected expecting
	failed false final for found from has have int java lang long masked may method nested net new not null org override private
	protected public static string that the this true type util value void was were when while with`)

func termOf(word string) term { return strings.ToLower(joiners.Replace(word)) }

// lastWords returns the end of a dotted key if that is several words, as code that is bound to the
// key would name it. One word is too common to tell.
func lastWords(key string) term {
	if last := key[strings.LastIndexByte(key, '.')+1:]; termOf(last) != last {
		return termOf(last)
	}
	return ""
}

func (t terms) has(word string) bool {
	_, ok := t[termOf(word)]
	return ok
}

func (t terms) add(word string) {
	key := termOf(word)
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

// addNames adds the words that look like names and not like prose: those made of several, and those
// that stand alone in quotes or braces.
func (t terms) addNames(text string) terms {
	for _, name := range spelledName.FindAllString(text, -1) {
		t.addText(name)
	}
	return t
}

// addLibraries adds words that meet only others that were added in this way.
func (t terms) addLibraries(text string) terms {
	for key, word := range (terms{}).addText(strings.NewReplacer(".", " ", "-", " ").Replace(text)) {
		if key = strings.TrimRight(key, digits); key != "" {
			t[":"+key] = word
		}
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

// likeness is the share of the longer of two terms that is their common start and end. It is 0 for
// equal terms, and for those that are too far apart for one to be a slip of the other. Terms that
// differ in a digit are two of a series.
func likeness(a, b term) float64 {
	const least = 0.58
	if len(a) > len(b) {
		a, b = b, a
	}
	start, end := 0, 0
	for start < len(a) && a[start] == b[start] {
		start++
	}
	for end < len(a)-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	if share := float64(start+end) / float64(len(b)); a != b && share >= least && !strings.ContainsAny(a[start:len(a)-end]+b[start:len(b)-end], digits) {
		return share
	}
	return 0
}
