package server

import (
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const page = "page.html"

// pageResult suspects three lines of a template, of which the last two are alike.
func pageResult(above string) *localizer.Result {
	lines := []string{"<p>${sum(a)}</p>", "<td>${name}</td>", "<td>${name}</td>"}
	r := shopResult()
	r.Sources[page] = above + strings.Join(lines, "\n") + "\n"
	f := &r.Faults[0]
	f.Suspects, f.Unexplained, f.RootCause = nil, 0.4, &localizer.RootCause{Type: "web.ParseException", Message: "no sum"}
	for i, line := range lines {
		n := strings.Count(above, "\n") + i + 1
		f.Suspects = append(f.Suspects, localizer.Suspect{
			Rank: i + 1, Kind: localizer.KindResource, Label: page + ": " + line, Path: page,
			Line: n, EndLine: n, Column: 1, EndColumn: len(line) + 1, SuspectLines: []int{n}, Confidence: 0.2,
		})
	}
	f.Suspects[0].Edit = "--- a/page.html\n+++ b/page.html\n@@ -1 +1 @@\n-<p>${total(a)}</p>\n+<p>${sum(a)}</p>\n"
	return r
}

const pageDiff = "- <p>${total(a)}</p>\n+ <p>${sum(a)}</p>"

func TestMarksInATemplate(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	r := pageResult("")
	e.open(page, r.Sources[page])
	e.show(r)
	_, text := e.hoverIn(page, position{0, 3})
	contains(t, text, "Root cause: `ParseException: no sum`\n\n```diff\n"+pageDiff+"\n```\n\nFailed tests", "(a 40% chance)")
	_, text = e.hoverIn(page, position{1, 3})
	contains(t, text, "```html\n2 | <td>")

	e.edit(page, position{0, 9}, position{0, 10}, "a, b")
	e.edit(page, position{}, position{}, "\n")
	e.awaitMarks("page.html 2:0-19 #1 suspect (edited since the run)", "page.html 3:0-16 #2 suspect", "page.html 4:0-16 #3 suspect")
}

func TestAStackedHoverShowsTheEdit(t *testing.T) {
	e := start(t, `{"experimental": {"agentfl": true, "agentflStackedHover": true}}`, nil)
	r := pageResult("")
	e.open(page, r.Sources[page])
	r.Faults[0].Suspects[0].Edit += strings.Repeat("+more\n", 50)
	e.show(r)
	_, text := e.hoverIn(page, position{0, 3})
	contains(t, text, pageDiff, "more changed lines")
	if n := strings.Count(text, "\n"); n > 6 {
		t.Errorf("the hover needs scrolling:\n%s", text)
	}
	await(e, "Root cause: ParseException: no sum", func() string { return e.diagnostics()[e.uri(page)][0].RelatedInformation[0].Message })
}

func TestDismissingOneLineOfATemplate(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	dismiss := func(line int) {
		must(t, e.run("agentfl.dismiss", object{"uri": e.uri(page), "position": object{"line": line, "character": 0}}, nil))
	}
	e.open(page, "\n"+pageResult("").Sources[page])
	e.show(pageResult(""))
	dismiss(2)
	e.awaitMarks("page.html 2:0-16 #1 suspect", "page.html 4:0-16 #2 suspect")
	dismiss(1)
	e.awaitMarks("page.html 4:0-16 #1 suspect")

	// A later run knows a line of its own again, wherever it is.
	later := pageResult("\n\n\n")
	e.open(page, later.Sources[page])
	e.show(later)
	e.awaitMarks("page.html 5:0-16 #1 suspect", "page.html 6:0-16 #2 suspect")
}

func TestDismissingARemovalLeavesItsNeighbour(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	r := pageResult("")
	suspects := r.Faults[0].Suspects[:2]
	suspects[1] = suspects[0]
	suspects[1].Rank, suspects[1].Label, r.Faults[0].Suspects = 2, "page.html: <gone>", suspects
	e.open(page, r.Sources[page])
	e.show(r)
	action := actionsAt[struct{ Command command }](e, page, position{})[3].Command
	contains(t, action.Title, "Dismiss suspect page.html: <gone>")
	must(t, e.run(action.Command, action.Arguments[0], nil))
	e.awaitMarks("page.html 1:0-16 #1 suspect")
	equal(t, "the assertion's lens", e.lenses(cartTest)[0].Command.Title, "#1 suspect: page.html: <p>${sum(a)}</p>")
}

func TestADismissalWithNoKindIsOfAMethodOrAField(t *testing.T) {
	stored := suspectID{Path: pricing, Class: "Pricing", Name: "Pricing"}
	for kind, want := range map[localizer.Kind]bool{localizer.KindMethod: true, localizer.KindField: true, localizer.KindClass: false} {
		equal(t, string(kind), stored.names(&localizer.Suspect{Kind: kind, Path: pricing, Class: "Pricing", Method: "Pricing"}), want)
	}
}

func TestFollowingAnAnnotation(t *testing.T) {
	const old = "class A {\n  @Get(\"/a\")\n  void f() {}\n}\n"
	s := localizer.Suspect{Line: 3, EndLine: 3, Column: 8, EndColumn: 9, SuspectLines: []int{2}}
	moved, _ := align(newText(old), newText(strings.Replace(old, "  void", "  @Old\n  void", 1))).suspect(s)
	equal(t, "the name and the line", append([]int{moved.Line}, moved.SuspectLines...), []int{4, 2})
	moved, _ = align(newText(old), newText(strings.Replace(old, "/a", "/b", 1))).suspect(s)
	equal(t, "edited", moved.changed, true)
}
