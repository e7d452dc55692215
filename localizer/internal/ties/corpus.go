package ties

import (
	"context"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
)

// These bound the search. docs/ranking.md states them.
const (
	// smallProject is the most production files of which all are searched.
	smallProject = 500
	mostParts    = 30_000
	// nearMissLetters is the length from which a word can be a slip of another.
	nearMissLetters = 5
)

var version = regexp.MustCompile(`<(dependency|parent)>|[>:"']\d+\.\d+\.`)

// corpus holds the words of the elements that a failure may be tied to.
type corpus struct {
	index     code.Index
	resources resource.Set
	// paths are the files that are searched, and terms the words of their elements.
	paths   map[string]bool
	terms   map[*code.Element]terms
	holders map[term][]*code.Element
	// declared holds, by name, what code can refer to and not run.
	declared map[string][]*code.Element
	// byStart holds the terms by their first letter, and nearMisses what was found among them.
	byStart    map[byte][]term
	nearMisses map[term][]term
}

func newCorpus(ctx context.Context, index code.Index, resources resource.Set, e *evidence.Evidence, clues []*clues) *corpus {
	c := &corpus{
		index: index, resources: resources, paths: map[string]bool{}, terms: map[*code.Element]terms{}, holders: map[term][]*code.Element{},
		declared: map[string][]*code.Element{}, byStart: map[byte][]term{}, nearMisses: map[term][]term{},
	}
	near, named := map[string]bool{}, terms{}
	for element := range e.Bodies {
		near[element.Path] = true
	}
	for element := range e.Edits {
		near[element.Path] = true
	}
	for _, clue := range clues {
		maps.Copy(named, clue.names)
		if clue.Trace != nil {
			for _, file := range clue.Trace.Loaded {
				near[file] = true
			}
		}
	}
	production := slices.DeleteFunc(slices.Clone(index.Files()), func(f code.File) bool { return f.Test })
	for _, f := range production {
		if len(production) <= smallProject || near[f.Path] || named.has(stem(f.Path)) {
			c.addSource(ctx, f)
		}
	}
	for _, f := range resources.Files {
		// Tests read most of their data by name. Frameworks find the rest at the top of the class path.
		isUsed := !f.IsTestData() || strings.HasSuffix(path.Dir(f.Path), "/resources") || near[f.Path] || named.has(stem(f.Path))
		if isUsed && len(c.terms) < mostParts && ctx.Err() == nil {
			c.paths[f.Path] = true
			for _, part := range f.Parts() {
				// Of a build file, what can fail a test with no edit is a version.
				if text := index.Code(part); !f.Build || version.MatchString(text) {
					c.add(part, terms{}.addText(part.Name).addText(secret.MaskSetting(text))) // Facts quote these words.
				}
			}
		}
	}
	for _, element := range slices.SortedFunc(maps.Keys(e.Edits), code.CompareElements) {
		if c.terms[element] == nil {
			c.add(element, terms{}.addText(element.Name).addText(secret.MaskSetting(e.Edits[element].After)))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.holders)) {
		if len(key) >= nearMissLetters && key[0] > '9' {
			c.byStart[key[0]] = append(c.byStart[key[0]], key)
		}
	}
	return c
}

func (c *corpus) addSource(ctx context.Context, f code.File) {
	if ctx.Err() != nil {
		return
	}
	c.paths[f.Path] = true
	for _, e := range slices.Concat(f.Elements, f.Declarations) {
		text, words := secret.MaskTokens(c.index.Code(e)), terms{}.addText(e.Name)
		if e.IsField() || !e.HasBody() {
			words.addText(text)
			// Little can be wrong with a bare field or class, and every method refers to some.
			if strings.Contains(text, "@") || e.HasBody() || e.Kind == code.KindBodiless {
				c.declared[e.Name] = append(c.declared[e.Name], e)
			}
		} else {
			// The names in a body say what it calls, which a trace tells better.
			words.addLiterals(text).addText(header(e, text))
		}
		c.add(e, words)
	}
}

// header returns an element's lines up to that of its name.
func header(e *code.Element, text string) string {
	lines := strings.SplitAfter(text, "\n")
	return strings.Join(lines[:min(e.Line-e.StartLine+1, len(lines))], "")
}

func (c *corpus) add(e *code.Element, words terms) {
	c.terms[e] = words
	for key := range words {
		c.holders[key] = append(c.holders[key], e)
	}
}

// weight is what a shared term is worth: 1 if one element holds it, and less if more do.
func (c *corpus) weight(key term) float64 {
	return math.Pow(float64(max(len(c.holders[key]), 1)), -0.75)
}

// overlaps returns what each element shares with some words.
func (c *corpus) overlaps(keys []term) map[*code.Element]evidence.Overlap {
	found := map[*code.Element]evidence.Overlap{}
	for _, key := range c.rarestFirst(keys) {
		weight := c.weight(key)
		for _, e := range c.holders[key] {
			o := found[e]
			if o.Weight += weight; o.Word == "" {
				o.Word = c.terms[e][key]
			}
			found[e] = o
		}
	}
	return found
}

// rarestFirst sorts terms, the longer first of two that are as rare.
func (c *corpus) rarestFirst(keys []term) []term {
	slices.SortFunc(keys, func(a, b term) int {
		if byHolders := len(c.holders[a]) - len(c.holders[b]); byHolders != 0 {
			return byHolders
		}
		if len(a) != len(b) {
			return len(b) - len(a)
		}
		return strings.Compare(a, b)
	})
	return slices.Compact(keys)
}

// slipsOf returns the project's terms that are near misses of these, and are none of them.
func (c *corpus) slipsOf(words terms) (slips []term) {
	for key := range words {
		if len(key) < nearMissLetters {
			continue
		}
		found, ok := c.nearMisses[key]
		if !ok {
			for _, other := range c.byStart[key[0]] {
				if isNearMiss(key, other) {
					found = append(found, other)
				}
			}
			c.nearMisses[key] = found
		}
		for _, other := range found {
			if _, same := words[other]; !same {
				slips = append(slips, other)
			}
		}
	}
	return slips
}

func (t terms) has(word string) bool {
	_, ok := t[strings.ToLower(joiners.Replace(word))]
	return ok
}

// stem returns a file's name without its folder and extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
