package ties

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// shortText is the most words of a text that all count in full. A longer one meets more by chance.
const shortText = 20

// overlaps holds what elements share with a text.
type overlaps map[*code.Element]evidence.Overlap

// rarity is 1 for what one element holds, and less if more do.
func rarity(holders []*code.Element) float64 { return among(float64(len(holders))) }

func among(holders float64) float64 { return math.Pow(max(holders, 1), -0.75) }

// sharing returns what each element shares with some words, against the most that any does. For an
// element that is known to matter, it counts little that those which are not have the word too.
func (c *corpus) sharing(words terms, matters func(*code.Element) bool) overlaps {
	found, most := overlaps{}, 1.0
	for _, key := range c.rarestFirst(words) {
		holders := c.holders[key]
		rivals := 0.05 * float64(len(holders))
		for _, e := range holders {
			if matters(e) {
				rivals += 0.95
			}
		}
		for _, e := range holders {
			weight := rarity(holders)
			if matters(e) {
				weight = among(rivals)
			}
			found[e] = evidence.Overlap{Weight: found[e].Weight + weight, Word: cmp.Or(found[e].Word, c.terms[e][key])}
			most = max(most, found[e].Weight)
		}
	}
	most *= math.Pow(max(float64(len(words))/shortText, 1), 0.25)
	for e, o := range found {
		found[e] = evidence.Overlap{Weight: o.Weight / most, Word: o.Word}
	}
	return found
}

// between returns what two sets of words share.
func (c *corpus) between(own, others terms) (o evidence.Overlap) {
	for _, key := range c.rarestFirst(own) {
		if _, shared := others[key]; shared {
			o = evidence.Overlap{Weight: min(o.Weight+rarity(c.holders[key]), 1), Word: cmp.Or(o.Word, own[key])}
		}
	}
	return o
}

// ownerOf returns what some words share with the line that a part of a file is indented under.
// Only that file's other parts can make a word common.
func (c *corpus) ownerOf(part *code.Element, words terms) (o evidence.Overlap) {
	for key, word := range c.owners[part] {
		if _, shared := words[key]; !shared {
			continue
		}
		var rivals float64
		for _, e := range c.holders[key] {
			if e.Path == part.Path {
				rivals++
			}
		}
		if weight := among(rivals); weight > o.Weight || weight == o.Weight && word < o.Word {
			o = evidence.Overlap{Weight: weight, Word: word}
		}
	}
	return o
}

// calledBy returns the elements whose own names are among some words. A name that several have is
// sure where the class is named too, as its table may be.
func (c *corpus) calledBy(words terms) overlaps {
	found := overlaps{}
	for key := range words {
		for _, e := range c.named[key] {
			o := evidence.Overlap{Weight: rarity(c.named[key]) / 2, Word: e.Name}
			if e.InFile() || words.has(e.Class.Simple) || words.has(e.Class.Simple+"s") {
				o.Weight = 1
			}
			found[e] = o
		}
	}
	return found
}

// rarestFirst sorts terms, the longer first of two that are as rare.
func (c *corpus) rarestFirst(words terms) []term {
	return slices.SortedFunc(maps.Keys(words), func(a, b term) int {
		return cmp.Or(len(c.holders[a])-len(c.holders[b]), len(b)-len(a), strings.Compare(a, b))
	})
}

// missing returns the elements that hold a near miss of a wanted word. What is known is no slip.
func (c *corpus) missing(wanted, known terms) overlaps {
	found := overlaps{}
	for _, key := range c.rarestFirst(wanted) {
		for _, slip := range c.slipsOf(key) {
			if _, ok := known[slip]; ok {
				continue
			}
			// A word that many hold is not missing.
			weight := likeness(key, slip) * rarity(c.holders[slip]) * math.Sqrt(rarity(c.holders[key]))
			for _, e := range c.holders[slip] {
				// A file that has both words means both.
				hasBoth := slices.ContainsFunc(c.holders[key], func(other *code.Element) bool { return other == e || e.InFile() && other.Path == e.Path })
				if !hasBoth && weight > found[e].Weight {
					found[e] = evidence.Overlap{Weight: weight, Word: c.terms[e][slip]}
				}
			}
		}
	}
	return found
}

// danglingIn returns the names in a resource that no other file has.
func (c *corpus) danglingIn(file string) terms {
	if c.dangling[file] == nil {
		c.dangling[file] = terms{}.addNames(c.resources.File(file).Text)
		maps.DeleteFunc(c.dangling[file], func(key term, _ string) bool {
			return slices.ContainsFunc(c.holders[key], func(e *code.Element) bool { return e.Path != file })
		})
	}
	return c.dangling[file]
}

func (c *corpus) slipsOf(key term) []term {
	found, ok := c.nearMisses[key]
	if !ok && len(key) >= nearMissLetters {
		for _, other := range c.byStart[key[0]] {
			if likeness(key, other) > 0 {
				found = append(found, other)
			}
		}
		c.nearMisses[key] = found
	}
	return found
}

// unusedSettings returns those that nothing else names, though most of their neighbours are named.
func (c *corpus) unusedSettings() map[*code.Element]bool {
	unused := map[*code.Element]bool{}
	for _, f := range c.resources.Files {
		if !c.paths[f.Path] || !isSettings(f) {
			continue
		}
		// A framework's own keys, which the project never names, start alike.
		balance, unnamed := map[string]int{}, map[string][]*code.Element{}
		for i, part := range f.Parts() {
			if i+1 < len(f.Parts()) && strings.HasPrefix(f.Parts()[i+1].Name, part.Name+".") {
				continue
			}
			group, _, _ := strings.Cut(part.Name, ".")
			if slices.ContainsFunc(slices.Concat(c.holders[termOf(part.Name)], c.holders[lastWords(part.Name)]), func(e *code.Element) bool {
				return path.Ext(e.Path) != path.Ext(f.Path)
			}) {
				balance[group]++
			} else {
				balance[group]--
				unnamed[group] = append(unnamed[group], part)
			}
		}
		for group, parts := range unnamed {
			for _, part := range parts {
				unused[part] = balance[group] >= 0
			}
		}
	}
	return unused
}
