package rank

import (
	"math"
)

// wordTable compares the words of one failed test with those of its candidates.
type wordTable struct {
	vocabulary *vocabulary
	// entries has one for each word, and one for the unknown word. used lists those that are set.
	entries []wordEntry
	used    []word
	// names counts the candidates. The norms are squared, but for codeNorm.
	names                         int
	nameNorm, classNorm, codeNorm float64
	// rarities remembers the squared rarity for each number of holders.
	rarities []float64
}

type wordEntry struct {
	// holders counts the candidates whose names hold the word.
	holders int32
	// These say where the test has the word.
	inName, inClass, inCode bool
}

func (v *vocabulary) newWordTable() wordTable {
	return wordTable{vocabulary: v, entries: make([]wordEntry, v.unknown()+1)}
}

func (t *wordTable) entry(w word) *wordEntry {
	if t.entries[w] == (wordEntry{}) {
		t.used = append(t.used, w)
	}
	return &t.entries[w]
}

// open turns the table to the view's failure.
func (t *wordTable) open(v *view) {
	for _, w := range t.used {
		t.entries[w] = wordEntry{}
	}
	t.used, t.names, t.nameNorm = t.used[:0], 0, 0
	for i := range v.nodes {
		if n := &v.nodes[i]; !n.Element.Test {
			t.names++
			for _, w := range n.profile.name {
				t.entry(w).holders++
			}
		}
	}
	t.rarities = zeroed(t.rarities, t.names+1)

	test := t.vocabulary.profiles[v.Test]
	if test == nil {
		test = &profile{name: t.vocabulary.lookup(stems(v.Name))}
	}
	for _, w := range test.name {
		t.entry(w).inName = true
		t.nameNorm += t.nameWeight(w)
	}
	class := t.vocabulary.lookup(classWords(v.Class))
	for _, w := range class {
		t.entry(w).inClass = true
	}
	for _, w := range test.code {
		t.entry(w).inCode = true
	}
	t.classNorm, t.codeNorm = float64(len(class)), test.norm
}

// nameWeight is the square of a word's rarity among the candidates' names.
func (t *wordTable) nameWeight(w word) float64 {
	holders := t.entries[w].holders
	if t.rarities[holders] == 0 {
		rare := rarity(int(holders), t.names)
		t.rarities[holders] = rare * rare
	}
	return t.rarities[holders]
}

// likeName is the cosine of a name's words and those of the test's name.
func (t *wordTable) likeName(name []word) float64 {
	var shared, norm float64
	for _, w := range name {
		weight := t.nameWeight(w)
		if norm += weight; t.entries[w].inName {
			shared += weight
		}
	}
	return cosine(shared, t.nameNorm, norm)
}

// likeClass is the cosine of a class's words and those of the test's class, with no weights.
func (t *wordTable) likeClass(class []word) float64 {
	var shared float64
	for _, w := range class {
		shared += oneIf(t.entries[w].inClass)
	}
	return cosine(shared, t.classNorm, float64(len(class)))
}

// likeCode is the cosine of the words in an element's code and in the test's.
func (t *wordTable) likeCode(p *profile) (sum float64) {
	for _, w := range p.code {
		if t.entries[w].inCode {
			sum += t.vocabulary.weights[w] / t.codeNorm / p.norm
		}
	}
	return sum
}

// cosine takes two vectors' product and their squared lengths.
func cosine(product, a, b float64) float64 {
	if product == 0 {
		return 0
	}
	return product / math.Sqrt(a*b)
}
