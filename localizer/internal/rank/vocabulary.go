package rank

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// annotation matches one with arguments at the start of an element, which is more than a marker.
var annotation = regexp.MustCompile(`^(\s*@[\w.]+\s)*\s*@[\w.]+\(`)

// word is a word's number in a vocabulary.
type word int32

// vocabulary holds the words in the names and the code of all candidates.
type vocabulary struct {
	profiles map[*code.Element]*profile
	numbers  map[string]word
	// weights holds the square of each word's rarity in production code, and 0 if none holds it.
	weights []float64
}

// profile is what is known of an element apart from any failure.
type profile struct {
	number int
	// These are the signals of those names.
	branches, calls, oneStatement, annotated float64
	// The words of its name, of its class's full and simple names, and of its code, each in the
	// order of the alphabet.
	name, class, simpleClass, code []word
	// norm is the length of the vector of its code's words.
	norm float64
	shape
	// guard is set for a method that only throws or passes on. assertions are the lines of a test that check something.
	guard      bool
	assertions []int
}

// newVocabulary stops early if ctx ends.
func newVocabulary(ctx context.Context, bodies map[*code.Element]code.Body, withWords bool) *vocabulary {
	v := &vocabulary{profiles: make(map[*code.Element]*profile, len(bodies)), numbers: map[string]word{}}
	stemsOf := memo(stems)
	ofName := memo(func(name string) []word { return v.number(stemsOf(name)) })
	ofClass := memo(func(name string) []word { return v.number(classWords(name)) })
	var production []*profile
	for e, body := range bodies {
		p := &profile{
			number:   len(v.profiles),
			branches: math.Log1p(float64(body.Branches)), calls: math.Log1p(float64(body.Calls)), oneStatement: oneIf(body.Statements <= 1 && e.HasBody()),
			annotated: oneIf(!e.InFile() && annotation.MatchString(body.Text)),
		}
		v.profiles[e] = p
		if !withWords || ctx.Err() != nil {
			continue
		}
		p.name, p.code = ofName(e.Name), v.number(codeWords(body.Text, stemsOf))
		if e.Test {
			for i, text := range strings.Split(body.Text, "\n") {
				if line := e.StartLine + i; line > e.Line && assertion.MatchString(text) {
					p.assertions = append(p.assertions, line)
				}
			}
		} else {
			if e.HasBody() {
				p.shape = shapeOf(linesOf(body.Text, e.Line-e.StartLine, e.EndLine-e.StartLine))
				p.guard = guardName.MatchString(e.Name) || isException(e.Class) || p.logic+body.Branches == 0
			}
			p.class, p.simpleClass = ofClass(e.Class.Name), ofName(e.Class.Simple)
			if e.InFile() {
				p.class = ofName(e.Class.Simple)
			}
			production = append(production, p)
		}
	}
	v.weigh(production)
	return v
}

func (v *vocabulary) number(texts []string) []word {
	words := make([]word, len(texts))
	for i, text := range texts {
		w, ok := v.numbers[text]
		if !ok {
			w = word(len(v.numbers))
			v.numbers[text] = w
		}
		words[i] = w
	}
	return words
}

// unknown stands for a word that the vocabulary lacks.
func (v *vocabulary) unknown() word { return word(len(v.numbers)) }

// lookup returns the numbers of words, and adds none.
func (v *vocabulary) lookup(texts []string) []word {
	words := make([]word, len(texts))
	for i, text := range texts {
		var ok bool
		if words[i], ok = v.numbers[text]; !ok {
			words[i] = v.unknown()
		}
	}
	return words
}

func (v *vocabulary) weigh(production []*profile) {
	holders := make([]int, len(v.numbers))
	for _, p := range production {
		for _, w := range p.code {
			holders[w]++
		}
	}
	v.weights = make([]float64, len(holders))
	for w, count := range holders {
		if count > 0 {
			rare := rarity(count, len(production))
			v.weights[w] = rare * rare
		}
	}
	for _, p := range v.profiles {
		for _, w := range p.code {
			p.norm += v.weights[w]
		}
		p.norm = math.Sqrt(p.norm)
	}
}

// codeWords returns the sorted, distinct stems of a text, less numbers and single letters.
func codeWords(text string, stemsOf func(string) []string) []string {
	var words []string
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		for _, stem := range stemsOf(name) {
			if len(stem) > 1 {
				words = append(words, stem)
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// rarity is the weight of a word that holders of all texts hold.
func rarity(holders, all int) float64 {
	return math.Log(1 + float64(all)/float64(1+holders))
}
