package agents

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// member is a method or a field as a model writes one, such as "shop.Cart#add(Item)".
var member = regexp.MustCompile(`\b([A-Z]\w*)(?:\.|#|::)(\w+)(\([^()]*\))?`)

// resolve returns the element that a model has named, or nil. Of several that fit it takes the likeliest
// suspect. One that is no suspect needs the name of its class.
func (c *caseFile) resolve(name string) *code.Element {
	name = strings.Trim(name, " `'\".")
	suspects := rank.Elements(c.fault.Suspects)
	if i := slices.IndexFunc(suspects, func(e *code.Element) bool { return name == c.names[e] || name == e.String() }); i >= 0 && name != "" {
		return suspects[i]
	}
	// The member is the last of the names before any bracket.
	path, parameters, _ := strings.Cut(name, "(")
	names := word.FindAllString(strings.ReplaceAll(path, "$", "."), -1)
	if len(names) == 0 || strings.Contains(strings.TrimSpace(path), " ") {
		return nil
	}
	own, class := names[len(names)-1], ""
	if len(names) > 1 {
		class = names[len(names)-2]
	}
	if own == "init" {
		own = class
	}
	fits := func(e *code.Element) bool { return e.Name == own && (class == "" || e.Class.Simple == class) }
	found := filtered(suspects, fits)
	if class != "" {
		for _, file := range c.Source.Files() {
			found = append(append(found, filtered(file.Elements, fits)...), filtered(file.Declarations, fits)...)
		}
	}
	squeeze := strings.NewReplacer(" ", "", ")", "")
	overloads := filtered(found, func(e *code.Element) bool {
		return squeeze.Replace(strings.Join(e.Parameters, ",")) == squeeze.Replace(parameters)
	})
	if parameters != "" && len(overloads) > 0 {
		return overloads[0]
	}
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

// mentioned returns the production code that texts name in passing.
func (c *caseFile) mentioned(texts ...string) []*code.Element {
	found := mapped(member.FindAllString(strings.Join(texts, "\n"), -1), c.resolve)
	return distinct(filtered(found, func(e *code.Element) bool { return e != nil && !e.Test }))
}
