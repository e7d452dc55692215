package rank

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// vocabulary holds the words in the code of the production methods that any failure leads to.
type vocabulary struct {
	stems   func(string) []string
	methods int
	holders map[string][]*code.Element
	// norms holds the length of each method's vector of words.
	norms map[*code.Element]float64
}

func newVocabulary(bodies map[*code.Element]code.Body, stems func(string) []string) *vocabulary {
	v := &vocabulary{stems: stems, holders: map[string][]*code.Element{}, norms: map[*code.Element]float64{}}
	words := map[*code.Element][]string{}
	for m, body := range bodies {
		if !m.Class.Test {
			words[m] = v.words(body.Text)
			for _, word := range words[m] {
				v.holders[word] = append(v.holders[word], m)
			}
		}
	}
	v.methods = len(words)
	for m, own := range words {
		v.norms[m] = v.norm(own)
	}
	return v
}

// words returns the sorted, distinct stems of a text, less numbers and single letters.
func (v *vocabulary) words(text string) []string {
	var words []string
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		for _, stem := range v.stems(name) {
			if len(stem) > 1 {
				words = append(words, stem)
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// weight is the square of a word's rarity, and 0 for a word that no method holds.
func (v *vocabulary) weight(word string) float64 {
	holders := len(v.holders[word])
	if holders == 0 {
		return 0
	}
	rare := rareness(holders, v.methods)
	return rare * rare
}

func (v *vocabulary) norm(words []string) float64 {
	var sum float64
	for _, word := range words {
		sum += v.weight(word)
	}
	return math.Sqrt(sum)
}

// likeness returns the cosine of a text's words and those of each method that shares one.
func (v *vocabulary) likeness(text string) map[*code.Element]float64 {
	words := v.words(text)
	norm, cosines := v.norm(words), map[*code.Element]float64{}
	for _, word := range words {
		weight := v.weight(word) / norm
		for _, m := range v.holders[word] {
			cosines[m] += weight / v.norms[m]
		}
	}
	return cosines
}
