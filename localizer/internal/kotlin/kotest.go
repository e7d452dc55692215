package kotlin

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

// blockWords start a test or a group of tests, in Kotest's several styles.
var blockWords = jvm.WordSet("test context describe it should expect feature scenario given Given `when` When then Then and And")

func (d *declarer) isSpec(c *jvm.Class) bool {
	return len(c.Supers) > 0 && strings.HasSuffix(c.Supers[0].Name, "Spec") &&
		slices.ContainsFunc(d.unit.Imports, func(i jvm.Import) bool { return strings.HasPrefix(i.From, "io.kotest.") })
}

// block declares a test that is a lambda with a name, as in test("adds") {...} or "adds" {...}.
// It returns the token after it, or from if there is none.
func (d *declarer) block(from, to int, holder *jvm.Method) (end int) {
	name, open := from, from+1
	if blockWords[d.At(from)] && d.At(from+1) == "(" {
		name, open = from+2, d.next(from+1)
	}
	if d.At(open) == "." && d.At(open+1) == "config" {
		open = d.next(open + 2)
	} else if d.At(open) == "-" || blockWords[d.At(open)] {
		open++
	}
	if open >= to || !isString(d.At(name)) || d.closer[name] != 0 || d.At(open) != "{" {
		return from
	}
	end = min(d.next(open), to)
	m := d.NewMethod(holder.Owner, d.Keep(strings.TrimSpace(stringValue(d.At(name)))), code.KindMethod, d.span(from, end), d.List[name])
	m.Holder, m.Private, m.Annotations, m.Own = holder, true, []jvm.Annotation{{Name: "Test"}}, &parts{isBlock: true}
	m.Renamed = true
	d.setCode(m, nil, open, end)
	return end
}
