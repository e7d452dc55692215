package evidence

import (
	"regexp"
	"slices"
	"strings"
)

// mostInline is how many variables of a line are shown beside it.
const mostInline = 6

var (
	identifier = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	assignment = regexp.MustCompile(`^\s*([\w.]+)\s*=([^=].*)`)
)

// NamedIn returns the variables that a line's text names. A field may be named by its getter.
func (v Values) NamedIn(text string) (named []Variable) {
	words := map[string]bool{}
	for _, word := range identifier.FindAllString(text, -1) {
		words[word] = true
		for _, prefix := range []string{"get", "is"} {
			if rest, ok := strings.CutPrefix(word, prefix); ok && rest != "" {
				words[strings.ToLower(rest[:1])+rest[1:]] = true
			}
		}
	}
	add := func(variable Variable) {
		owner, field, isField := strings.Cut(variable.Name, ".")
		// Where a method has several receivers, each is named after its function.
		if !words[owner] && owner != "this" && !strings.HasPrefix(owner, "this@") || isField && !words[field] {
			return
		}
		// An object's type tells less than its fields.
		named = slices.DeleteFunc(named, func(other Variable) bool { return other.Name == variable.Name || isField && other.Name == owner })
		named = append(named, variable)
	}
	// What a line is about to overwrite would read as what it wrote.
	overwritten := assignment.FindStringSubmatch(text)
	for _, variable := range v.Before {
		if overwritten == nil || variable.Name != overwritten[1] && variable.Name != "this."+overwritten[1] || strings.Contains(overwritten[2], overwritten[1]) {
			add(variable)
		}
	}
	for _, variable := range v.Assigned {
		add(variable)
	}
	return named[max(len(named)-mostInline, 0):]
}
