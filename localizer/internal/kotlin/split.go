package kotlin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

var (
	modifiers = jvm.WordSet(`public private protected internal open final abstract sealed override data enum inner value annotation
		companion const lateinit inline suspend tailrec operator infix external expect actual`)
	// awaitsMore are the tokens at which no expression ends, and continues those that go on with one from a new line.
	awaitsMore = jvm.WordSet(`= . , : & | + - * / % < else by as in is to`)
	continues  = jvm.WordSet(`. ? & | else as catch finally {`)
)

// declaration is where one lies among the tokens: from its first annotation or modifier, through
// its keyword, up to end.
type declaration struct{ start, keyword, end int }

// members splits the body of a class, or a file. An accessor is one of its own.
func (t *tokens) members(from, to int) (all []declaration) {
	for i := from; i < to; {
		keyword := t.afterPrefix(i)
		// Only an accessor can start in the middle of a line.
		if i > from && !t.mayStart(i) && t.At(keyword) != "get" && t.At(keyword) != "set" {
			keyword = i
		}
		if keyword >= to || !t.declares(keyword) && !t.declaresMember(i, keyword, all) {
			i = t.next(i)
			continue
		}
		if len(all) > 0 {
			all[len(all)-1].end = i
		}
		all, i = append(all, declaration{i, keyword, to}), keyword+1
	}
	for i := range all {
		for t.At(all[i].end-1) == ";" {
			all[i].end--
		}
	}
	return all
}

// mayStart reports whether a statement or a member can start at a token.
func (t *tokens) mayStart(i int) bool {
	before := t.At(i - 1)
	return before == ";" || before == "{" || before == "}" || t.startsLine(i) && !awaitsMore[before]
}

// afterPrefix skips annotations, modifiers and context parameters.
func (t *tokens) afterPrefix(i int) int {
	for {
		switch word, after := t.At(i), t.At(i+1); {
		case word == "@":
			_, i = t.annotation(i)
		case modifiers[word] && (jvm.IsWord(after) || after == "@"), word == "fun" && after == "interface":
			i++
		case word == "context" && after == "(":
			i = t.next(i + 1)
		default:
			return i
		}
	}
}

// declares reports whether a token is the keyword of a declaration, wherever it stands.
func (t *tokens) declares(i int) bool {
	switch t.At(i) {
	case "val", "var", "interface", "typealias":
		return true
	case "class":
		return t.At(i-1) != ":"
	case "object":
		return t.At(i-1) == "companion" || isName(t.At(i+1))
	case "fun":
		return t.At(i+1) != "interface" && (t.At(i+1) != "(" || slices.Contains([]string{".", "?"}, t.At(t.next(i+1))))
	}
	return false
}

// declaresMember knows the keywords that are names like any other in most places.
func (t *tokens) declaresMember(start, i int, before []declaration) bool {
	previous := declaration{keyword: -1}
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	switch t.At(i) {
	case "init":
		return t.At(i+1) == "{" && t.mayStart(start)
	case "constructor":
		isPrimary := t.At(previous.keyword) == "class" && t.find(previous.keyword, start, "(", "{", ";") == start
		return t.At(i+1) == "(" && t.mayStart(start) && !isPrimary
	case "get", "set":
		if !slices.Contains([]string{"val", "var", "get", "set"}, t.At(previous.keyword)) || awaitsMore[t.At(start-1)] || start == previous.keyword+1 {
			return false
		}
		if t.At(i+1) != "(" {
			return t.mayStart(start) && (t.startsLine(i+1) || t.At(i+1) == "}" || t.At(i+1) == ";")
		}
		return (t.At(i) == "set") != (t.At(i+2) == ")") && slices.Contains([]string{"=", "{", ":"}, t.At(t.next(i+1)))
	}
	return false
}

// statementEnd returns the token after the statement or expression that goes on at i.
func (t *tokens) statementEnd(i, to int) int {
	for previous := i - 1; i < to; previous, i = i, t.next(i) {
		word := t.At(i)
		if word == ";" || word == ")" || word == "]" || strings.HasPrefix(word, "}") {
			return i
		}
		isCondition := t.At(previous) == "(" && t.At(previous-1) == "if"
		if t.startsLine(i) && !awaitsMore[t.At(i-1)] && !continues[word] && !isCondition {
			return i
		}
	}
	return to
}

func (t *tokens) has(d declaration, modifier string) bool {
	return t.find(d.start, d.keyword, modifier) < d.keyword
}

// annotation reads the one whose "@" is at i. It returns the place of its name, and the token after it.
func (t *tokens) annotation(i int) (name, end int) {
	if name = i + 1; t.At(name+1) == ":" && t.joined(name+1) {
		name += 2
	}
	for t.At(name+1) == "." {
		name += 2
	}
	if end = t.next(name); t.At(end) == "(" && t.joined(end) {
		end = t.next(end)
	}
	return name, min(end, len(t.List))
}

// annotations reads those between two tokens, with their strings and class literals.
func (d *declarer) annotations(from, to int) (list []jvm.Annotation) {
	for i := d.find(from, to, "@"); i < to; i = d.find(i, to, "@") {
		name, end := d.annotation(i)
		a := jvm.Annotation{Name: d.Keep(d.At(name))}
		for j := name + 1; j < end; j++ {
			if isString(d.At(j)) {
				a.Values = append(a.Values, d.Keep(stringValue(d.At(j))))
			} else if d.At(j) == "class" {
				a.Classes = append(a.Classes, d.Keep(d.At(j-3)))
			}
		}
		list, i = append(list, a), max(end, i+1)
	}
	return list
}

func stringValue(literal string) string {
	literal = strings.TrimLeft(literal, "$")
	value, err := strconv.Unquote(strings.NewReplacer(`\$`, "$", `\'`, "'", `\\`, `\\`).Replace(literal))
	if err != nil {
		return strings.Trim(literal, `"`)
	}
	return value
}
