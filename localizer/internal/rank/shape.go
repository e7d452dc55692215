package rank

import (
	"slices"
	"strings"
	"text/scanner"
)

// shape is what the tokens of an element's code tell, in any language of the C family.
type shape struct {
	// logic counts the operators, numbers and truth values, any of which can be a slip.
	logic int
	// writes are where it changes a variable that it does not declare.
	writes []write
}

// write is a variable's name, and a line that counts from 0 at the element's start.
type write struct {
	name string
	line int
}

// mutators start the names of methods that change their receiver.
var mutators = []string{"add", "put", "remove", "clear", "set", "push", "pop", "append"}

type token struct {
	text string
	line int
	// spaced is set if blank space comes before it, and name if it is an identifier or a keyword.
	spaced, name bool
}

const operatorSigns = "=!<>&|+-*/%^?"

// tokens leaves out comments, and joins the signs of an operator.
func tokens(text string) (all []token) {
	var s scanner.Scanner
	s.Init(strings.NewReader(text)).Error = func(*scanner.Scanner, string) {} // Another language's literal is still one token.
	end := 0
	for kind := s.Scan(); kind != scanner.EOF; kind = s.Scan() {
		next := token{text[s.Offset:s.Pos().Offset], s.Line - 1, s.Offset > end, kind == scanner.Ident}
		if end = s.Pos().Offset; len(all) > 0 && !next.spaced && next.isOperator() && all[len(all)-1].isOperator() {
			all[len(all)-1].text += next.text
		} else if next.text != "" {
			all = append(all, next)
		}
	}
	return all
}

func (t token) isOperator() bool {
	return t.text != "" && strings.IndexByte(operatorSigns, t.text[0]) >= 0
}

// isLogic leaves out plain assignments and arrows, and the brackets of type arguments, which have no space before them.
func (t token) isLogic() bool {
	switch {
	case t.text == "=" || t.text == "->":
		return false
	case t.isOperator():
		return t.spaced || !strings.ContainsAny(t.text, "<>?")
	}
	return t.text == "true" || t.text == "false" || '0' <= t.text[0] && t.text[0] <= '9'
}

func (t token) assigns() bool {
	return t.text == "++" || t.text == "--" || t.isOperator() && strings.HasSuffix(t.text, "=") && !slices.Contains([]string{"==", "!=", "<=", ">=", "===", "!=="}, t.text)
}

func shapeOf(text string) (s shape) {
	all := tokens(text)
	at := func(i int) token {
		if i < 0 || i >= len(all) {
			return token{}
		}
		return all[i]
	}
	declared := map[string]bool{}
	for i, t := range all {
		if t.isLogic() {
			s.logic++
		}
		if !t.name {
			continue
		}
		before := at(i - 1)
		followsType := before.name && before.text != "return" && before.text != "else" || !before.spaced && (before.text == "]" || strings.HasSuffix(before.text, ">"))
		if followsType || at(i+1).text == ":" && !at(i+1).spaced {
			declared[t.text] = true
		}
		changes := at(i+1).assigns() || at(i+1).text == "." && slices.ContainsFunc(mutators, func(m string) bool { return strings.HasPrefix(at(i+2).text, m) })
		if changes && (before.text == "." || !declared[t.text]) {
			s.writes = append(s.writes, write{t.text, t.line})
		}
	}
	return s
}

// linesOf returns the lines of a text from first to last, which count from 0.
func linesOf(text string, first, last int) string {
	lines := strings.SplitN(text, "\n", max(last, 0)+2)
	return strings.Join(lines[min(max(first, 0), len(lines)):min(max(last+1, 0), len(lines))], "\n")
}
