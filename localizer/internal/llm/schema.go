package llm

import (
	"encoding/json"
	"fmt"
	"strings"
)

// mostListed is the most numbers that a schema spells out. More would take the room of the code.
const mostListed = 60

type kind uint8

const (
	textKind kind = iota
	codeKind
	choiceKind
	numberKind
	listKind
	objectKind
)

// Field is one part of an answer. Fields keep their order, so that a model gives its reason
// before its verdict.
type Field struct {
	name, hint string
	kind       kind
	// limit is a text's characters or a list's items.
	limit                          int
	options                        []string
	numbers                        []int
	fields                         []Field // an object's fields, or a list's item
	optional, mayBeEmpty, unlisted bool
}

// Text is free text of about limit characters at most. The hint tells the model what to write.
func Text(name, hint string, limit int) Field {
	return Field{name: name, hint: hint, kind: textKind, limit: limit}
}

// Code is lines of source, which may be none. They keep their indentation, and are never shortened.
func Code(name, hint string, limit int) Field {
	return Field{name: name, hint: hint, kind: codeKind, limit: limit}
}

// Choice is one of the options.
func Choice(name, hint string, options []string) Field {
	return Field{name: name, hint: hint, kind: choiceKind, options: options}
}

// Number is one of the numbers.
func Number(name, hint string, numbers []int) Field {
	return Field{name: name, hint: hint, kind: numberKind, numbers: numbers}
}

// List asks for one to limit items, and accepts none.
func List(name string, limit int, item Field) Field {
	return Field{name: name, kind: listKind, limit: limit, fields: []Field{item}}
}

// Object groups fields as the item of a [List].
func Object(fields ...Field) Field {
	return Field{kind: objectKind, fields: fields}
}

// Optional lets the field be missing, empty or wrong in an answer, which then holds its zero value.
func (f Field) Optional() Field {
	f.optional = true
	return f
}

// OrNone tells the model that a [List] may be empty, and lets a server's grammar leave it so.
func (f Field) OrNone() Field {
	f.mayBeEmpty = true
	return f
}

// Unlisted keeps the choices of a [Number] out of the schema. The answer is still checked.
func (f Field) Unlisted() Field {
	f.unlisted = true
	return f
}

// schema returns the field's JSON Schema, in the subset that OpenAI's strict mode takes.
func (f Field) schema(bounded bool) string {
	var bounds string
	switch f.kind {
	case textKind, codeKind:
		if bounded {
			bounds = fmt.Sprintf(`,"maxLength":%d`, f.limit)
			if !f.optional && f.kind == textKind {
				// Left to itself, a small model explains with one word.
				bounds += fmt.Sprintf(`,"minLength":%d`, f.limit/8)
			}
		}
		return `{"type":"string"` + bounds + `}`
	case choiceKind:
		return `{"type":"string","enum":` + encode(f.options) + `}`
	case numberKind:
		if f.unlisted || len(f.numbers) > mostListed {
			return `{"type":"integer"}`
		}
		return `{"type":"integer","enum":` + encode(f.numbers) + `}`
	case listKind:
		if bounded && !f.mayBeEmpty {
			bounds = `,"minItems":1`
		}
		if bounded {
			bounds += fmt.Sprintf(`,"maxItems":%d`, f.limit)
		}
		return `{"type":"array","items":` + f.fields[0].schema(bounded) + bounds + `}`
	default:
		var names, properties []string
		for _, field := range f.fields {
			names = append(names, field.name)
			properties = append(properties, encode(field.name)+":"+field.schema(bounded))
		}
		return `{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":` + encode(names) + `,"additionalProperties":false}`
	}
}

// instructions describes an object in words: most local servers enforce the schema without showing
// it to the model. There is no example, because small models copy one.
func (f Field) instructions() string {
	var b strings.Builder
	b.WriteString("Reply with one JSON object that has these keys:")
	for _, field := range f.fields {
		fmt.Fprintf(&b, "\n- %q: %s", field.name, field.describe())
	}
	return b.String()
}

func (f Field) describe() string {
	switch f.kind {
	case listKind:
		if f.mayBeEmpty {
			return fmt.Sprintf("a list of none to %d, each %s", f.limit, f.fields[0].describe())
		}
		return fmt.Sprintf("a list of at most %d, each %s", f.limit, f.fields[0].describe())
	case objectKind:
		var keys []string
		for _, field := range f.fields {
			keys = append(keys, fmt.Sprintf("%q (%s)", field.name, field.describe()))
		}
		return "an object with " + strings.Join(keys, " and ")
	default:
		return f.hint
	}
}

// answerTokens estimates the longest answer that the schema allows.
func (f Field) answerTokens() int {
	tokens := 8 + Tokens(f.name)
	switch f.kind {
	case textKind, codeKind:
		return tokens + f.limit/3
	case choiceKind:
		longest := 0
		for _, option := range f.options {
			longest = max(longest, Tokens(option))
		}
		return tokens + longest
	case listKind:
		return tokens + f.limit*f.fields[0].answerTokens()
	default:
		for _, field := range f.fields {
			tokens += field.answerTokens()
		}
		return tokens
	}
}

func encode(value any) string {
	// Strings, numbers and what was decoded from JSON always encode.
	data, _ := json.Marshal(value)
	return string(data)
}
