package java

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// parseOutline parses a file's declarations. Most of a file is method bodies that declare nothing,
// so it first tries without those. Only a file that then has an error is parsed whole.
func parseOutline(words *tokens) (syntax.Tree, error) {
	marks, bodies, err := words.survey()
	if err != nil {
		return syntax.Tree{}, err
	}
	c := copier{outline: true, marks: marks}
	if len(bodies) > 0 {
		if tree, err := c.parse(words.without(bodies), []byte(words.Text)); err != nil || tree.FirstError < 0 {
			return tree, err
		}
	}
	return parseTolerantly(c, words)
}

// braces holds the places in the list of tokens of a "{" and its "}".
type braces struct{ open, close int }

// survey returns the sorted offsets at which a class may be declared, and the bodies of methods that
// hold none of them. It gives no bodies if the brackets do not match.
func (t *tokens) survey() (marks []int32, bodies []braces, err error) {
	var open []int
	matched := true
	// body is where the latest method's body opens. One that holds another method is no longer it.
	body := -1
	for i, r := range t.List {
		switch word := t.At(i); word {
		case "(", "{", "[":
			if open = append(open, i); len(open) > jvm.MaxNesting {
				return nil, nil, jvm.ErrTooDeep
			}
		case ")", "}", "]":
			if len(open) == 0 {
				matched = false
				continue
			}
			from := open[len(open)-1]
			open = open[:len(open)-1]
			matched = matched && t.At(from) == opener(word)
			if from == body && (len(marks) == 0 || marks[len(marks)-1] < t.List[from].Start) {
				bodies = append(bodies, braces{from, i})
			}
			if word != ")" || startsStatement(t.At(from-1)) {
				continue
			}
			if t.At(i+1) == "{" {
				marks = append(marks, r.Start)
			}
			if next := t.afterThrows(i + 1); t.At(next) == "{" && t.namesMethod(from-1) {
				body = next
			}
		case "class", "interface", "enum", "record":
			if jvm.IsWord(t.At(i + 1)) {
				marks = append(marks, r.Start)
			}
		}
	}
	if !matched || len(open) > 0 {
		bodies = nil
	}
	return marks, bodies, nil
}

func opener(closer string) string {
	switch closer {
	case ")":
		return "("
	case "]":
		return "["
	}
	return "{"
}

func startsStatement(word string) bool {
	switch word {
	case "if", "for", "while", "switch", "try", "catch", "synchronized":
		return true
	}
	return false
}

// afterThrows skips a throws clause that starts at i.
func (t *tokens) afterThrows(i int) int {
	if t.At(i) == "throws" {
		for jvm.IsWord(t.At(i)) || t.At(i) == "," || t.At(i) == "." {
			i++
		}
	}
	return i
}

// namesMethod reports whether the word at i, which has parentheses and a block after it, follows a
// type or a modifier. If not, the block may be the body of a class: an anonymous one, a record or an
// enum constant.
func (t *tokens) namesMethod(i int) bool {
	if !jvm.IsWord(t.At(i)) {
		return false
	}
	switch i--; t.At(i) {
	case "]":
		return true
	case "new", "record":
		return false
	case ">":
		for depth := 1; depth > 0; {
			switch i--; t.At(i) {
			case ">":
				depth++
			case "<":
				depth--
			case "", ";", "{", "}":
				return false
			}
		}
		return t.At(i-1) != "new"
	}
	for jvm.IsWord(t.At(i)) && t.At(i-1) == "." {
		i -= 2
	}
	return jvm.IsWord(t.At(i)) && t.At(i-1) != "@"
}

// without returns the tokens with those bodies emptied.
func (t *tokens) without(bodies []braces) *tokens {
	kept := make([][]jvm.Span, 0, len(bodies)+1)
	from := 0
	for _, body := range bodies {
		kept, from = append(kept, t.List[from:body.open+1]), body.close
	}
	return &tokens{jvm.Tokens{Text: t.Text, List: slices.Concat(append(kept, t.List[from:])...)}}
}
