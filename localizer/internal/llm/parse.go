package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxStarts bounds the search for the answer among other text.
const maxStarts = 100

// parse finds the answer in a reply, which may wrap it in thoughts, prose, a fence or another object.
func parse[T any](reply string, shape Field, check func(T) error) (T, error) {
	var answer, none T
	value, err := find(withoutThoughts(reply), shape)
	if err == nil {
		err = json.Unmarshal([]byte(encode(value)), &answer)
	}
	if err == nil && check != nil {
		err = check(answer)
	}
	if err != nil {
		return none, err
	}
	return answer, nil
}

// withoutThoughts drops a think block, so that a draft in it is never taken for the answer. Some chat
// templates write the opening tag themselves.
func withoutThoughts(reply string) string {
	if json.Valid([]byte(reply)) {
		return reply
	}
	if _, after, found := strings.Cut(reply, "</think>"); found {
		return after
	}
	before, _, _ := strings.Cut(reply, "<think>")
	return before
}

func find(text string, shape Field) (any, error) {
	// Models put raw line breaks into strings.
	text = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(text)
	var first error
	for range maxStarts {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		var object map[string]any
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&object) == nil {
			value, err := shape.conform(object)
			if err == nil {
				return value, nil
			}
			first = cmp.Or(first, err)
		}
		text = text[start+1:]
	}
	return nil, cmp.Or(first, errors.New("it holds no complete JSON object"))
}

// conform returns value as the field's schema would have it, or says why it cannot be.
func (f Field) conform(value any) (any, error) {
	switch f.kind {
	case textKind:
		text, _ := value.(string)
		if text = strings.TrimSpace(text); text == "" {
			return nil, fmt.Errorf("%q has no text", f.name)
		}
		return tidy(text, f.limit), nil
	case codeKind:
		text, isText := value.(string)
		if length := utf8.RuneCountInString(text); !isText || length == f.limit || length > 4*f.limit {
			// A server that keeps to the schema stops at the limit.
			return nil, fmt.Errorf("%q must be text of under %d characters", f.name, f.limit)
		}
		return text, nil
	case choiceKind:
		text, _ := value.(string)
		if option, ok := choose(f.options, text); ok {
			return option, nil
		}
	case numberKind:
		if number, err := strconv.Atoi(strings.TrimSpace(fmt.Sprint(value))); err == nil && slices.Contains(f.numbers, number) {
			return number, nil
		}
	case listKind:
		return f.conformList(value)
	case objectKind:
		return f.conformObject(value)
	}
	return nil, fmt.Errorf("%s is not among the choices for %q", encode(value), f.name)
}

// conformList keeps the items that are sound.
func (f Field) conformList(value any) (any, error) {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	item := f.fields[0]
	item.name = f.name
	var kept []any
	var first error
	for _, value := range items {
		value, err := item.conform(value)
		if first = cmp.Or(first, err); err == nil && len(kept) < f.limit {
			kept = append(kept, value)
		}
	}
	if len(kept) == 0 {
		return nil, first
	}
	return kept, nil
}

func (f Field) conformObject(value any) (any, error) {
	object, _ := value.(map[string]any)
	keys := slices.Sorted(maps.Keys(object))
	kept := map[string]any{}
	for _, field := range f.fields {
		err := fmt.Errorf("the key %q is missing", field.name)
		if key, ok := choose(keys, field.name); ok {
			kept[field.name], err = field.conform(object[key])
		}
		if err != nil && !field.optional {
			return nil, err
		}
	}
	return kept, nil
}

// choose finds the one option that text names. Case, spaces, a package and a list of parameters may
// be left out, as long as that leaves no doubt.
func choose(options []string, text string) (string, bool) {
	if slices.Contains(options, text) {
		return text, true
	}
	fold := func(s string) string { return strings.ToLower(strings.ReplaceAll(strings.Trim(s, " `."), " ", "")) }
	text = fold(text)
	var found []string
	for _, option := range options {
		whole := "." + fold(option)
		name, _, _ := strings.Cut(whole, "(")
		if text != "" && (strings.HasSuffix(whole, "."+text) || strings.HasSuffix(name, "."+text)) {
			found = append(found, option)
		}
	}
	if len(found) != 1 {
		return "", false
	}
	return found[0], true
}

// tidy bounds a text, and ends one that the server stopped at its limit on a whole sentence.
func tidy(text string, limit int) string {
	runes := []rune(text)
	if len(runes) < limit-1 || len(runes) > limit && len(runes) <= 2*limit {
		return text
	}
	text = string(runes[:min(len(runes), 2*limit)])
	if end := strings.LastIndex(text+" ", ". "); end > len(text)/3 {
		return text[:end+1]
	}
	return text + "…"
}
