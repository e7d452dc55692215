package agents

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

const (
	mostHelpers, mostDataFiles = 8, 3
	// leastPart is the fewest tokens in which a helper or a file is worth showing.
	leastPart = 60
)

var word = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)

// testData shows what the tests' own code does not: the constants, providers and files that it names,
// and the helpers that it ran. It takes about limit tokens.
func (c *caseFile) testData(failures []*evidence.Failure, limit int) []row {
	used, others := c.helpersOf(failures)
	var text string
	for _, e := range slices.Concat(testsOf(failures), used) {
		text += c.Source.Code(e)
	}
	type part struct {
		name  string
		lines listing
	}
	helper := func(e *code.Element) part {
		m := marks{focus: linesOnStacks(c.footprints, e), longest: limit / 4}
		return part{e.String(), c.list(e, m)}
	}
	file := func(name string) part {
		whole := &code.Element{Kind: code.KindResource, Line: 1}
		// A long file would be listed for nothing.
		return part{name, c.listText(whole, llm.Clip(c.mask(c.Source.Text(name)), limit), 1, marks{longest: limit / 4})}
	}
	parts := slices.Concat(mapped(head(used, mostHelpers), helper), mapped(c.dataFiles(failures, text), file), mapped(head(others, mostHelpers-len(used)), helper))
	parts = head(filtered(parts, func(p part) bool { return len(p.lines) > 0 }), limit/leastPart)

	const frame = 15
	rooms := shares(mapped(parts, func(p part) int { return p.lines.tokens() + frame }), limit)
	rows := make([]row, len(parts))
	for i, p := range parts {
		rows[i] = row{p.name, p.lines.cut(rooms[i] - frame).text}
	}
	return rows
}

func testsOf(failures []*evidence.Failure) []*code.Element {
	return distinct(filtered(mapped(failures, func(f *evidence.Failure) *code.Element { return f.Test }), func(e *code.Element) bool { return e != nil }))
}

// helpersOf returns the test code that is on a stack or that the tests name, and then the rest that
// they ran. A provider of arguments runs before its test, so it is in no trace.
func (c *caseFile) helpersOf(failures []*evidence.Failure) (used, others []*code.Element) {
	tests, ran := testsOf(failures), helpers(failures)
	pool := slices.Clone(ran)
	for _, test := range tests {
		file, _ := c.Source.File(test.Path)
		pool = append(pool, filtered(file.Elements, func(e *code.Element) bool { return !slices.Contains(tests, e) && e.Kind != code.KindConstructor })...)
	}
	used = filtered(slices.Concat(mapped(failures, onStack)...), func(e *code.Element) bool { return slices.Contains(ran, e) })
	// What a helper names counts too.
	for range 2 {
		names, text := map[string]bool{}, ""
		for _, e := range slices.Concat(tests, used) {
			text += c.Source.Code(e) + "\n"
		}
		for _, name := range word.FindAllString(text, -1) {
			names[name] = true
		}
		used = distinct(append(used, filtered(pool, func(e *code.Element) bool {
			provides := strings.Contains(text, `"`+e.Name+`"`) || slices.ContainsFunc(tests, func(test *code.Element) bool { return test.Name == e.Name })
			return names[e.Name] && (e.IsField() || provides || slices.Contains(ran, e))
		})...))
	}
	return used, filtered(ran, func(e *code.Element) bool { return e.Kind == code.KindMethod && !slices.Contains(used, e) })
}

// dataFiles returns the files of test data that the tests' code names, and then those that they loaded.
func (c *caseFile) dataFiles(failures []*evidence.Failure, text string) []string {
	loaded := filtered(c.TestData, func(name string) bool {
		return slices.ContainsFunc(failures, func(f *evidence.Failure) bool { return f.Trace.Loading(name) == evidence.LoadedByTest })
	})
	// A tool's tests may read source.
	sources := mapped(filtered(c.Source.Files(), func(f code.File) bool { return f.Test }), func(f code.File) string { return f.Path })
	seen := map[string]bool{}
	named := filtered(slices.Concat(loaded, c.TestData, sources), func(name string) bool {
		// Of files with one name, the one that was loaded is meant.
		base := path.Base(name)
		first := !seen[base]
		seen[base] = true
		return first && (strings.Contains(text, `"`+base+`"`) || strings.Contains(text, "/"+base+`"`) || strings.Contains(text, ":"+base+`"`))
	})
	return head(distinct(append(named, loaded...)), mostDataFiles)
}
