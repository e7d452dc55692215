package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

type sentResult struct {
	Folder, State, Message string
	Result                 *struct {
		Version, MoreFaults int
		Usage               localizer.Usage
		Faults              []struct {
			FailedTests     []localizer.FailedTest
			MoreFailedTests int
			Suspects        []struct {
				Rank, Line, EndLine int
				SuspectLines        []int
				CallPath            []localizer.Step
				Changed             bool
			}
		}
	}
}

func TestPositionEncodings(t *testing.T) {
	for _, c := range []struct {
		offered, chosen, ending, want string
		beforeName                    int
	}{
		{`["utf-16"]`, "utf-16", "\n", "7:21-29", 18},
		{`["utf-32"]`, "utf-16", "\r\n", "7:21-29", 18},
		{`["utf-16", "utf-8"]`, "utf-8", "\r\n", "7:26-34", 21},
	} {
		e := connect(t)
		result := e.initialize(`{"general": {"positionEncodings": `+c.offered+`}}`, nil, e.root)
		equal(t, "encoding", result["capabilities"].(object)["positionEncoding"], any(c.chosen))
		e.open(pricing, strings.ReplaceAll(pricingSource, "\n", c.ending))
		e.show(shopResult())
		at := position{6, c.beforeName}
		e.edit(pricing, at, at, "🎉 ")
		e.awaitMarks(firstMark, "Pricing.java "+c.want+" #2 suspect (edited since the run)", thirdMark)
	}
}

func TestMarksFollowEdits(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 1})
	e.open(pricing, pricingSource)
	e.open(cartTest, cartTestSource)
	e.show(shopResult())
	e.awaitMarks(firstMark)

	e.edit(cartTest, position{}, position{}, "\n")
	e.edit(pricing, position{}, position{}, "package shop;\n\n")
	e.awaitMarks("Pricing.java 4:8-18 #1 suspect")
	equal(t, "the assertion's lens", e.lenses(cartTest)[0].Range.String(), "4:8-53")

	e.edit(pricing, position{4, 0}, position{4, 0}, "        check(percent);\n")
	e.awaitMarks("Pricing.java 4:8-18 #1 suspect (edited since the run)")
	if _, text := e.hover(position{3, 10}); !strings.Contains(text, "edited since the run") {
		t.Errorf("the hover does not tell of the edit:\n%s", text)
	}
	await(e, []any{4, 8, []int{6}, 15, 4, true}, func() []any {
		results := sent[sentResult](e, methodResult)
		fault := results[len(results)-1].Result.Faults[0]
		s := fault.Suspects[0]
		return []any{s.Line, s.EndLine, s.SuspectLines, s.CallPath[1].Line, fault.FailedTests[0].Line, s.Changed}
	})

	// A deleted method makes way for the next, and is back when the edits are thrown away.
	e.edit(pricing, position{3, 0}, position{9, 0}, "")
	e.awaitMarks("Pricing.java 4:18-26 #1 suspect")
	e.notify("textDocument/didClose", object{"textDocument": e.document(pricing)})
	e.awaitMarks(firstMark)
}

func TestMarksFollowASavedAndClosedFile(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 1})
	e.show(shopResult())
	e.open(pricing, "\n"+pricingSource)
	e.awaitMarks("Pricing.java 3:8-18 #1 suspect")
	must(t, os.WriteFile(filepath.Join(e.root, pricing), []byte("\uFEFF\r\n\r\n"+pricingSource), 0o644))
	e.notify("textDocument/didClose", object{"textDocument": e.document(pricing)})
	e.awaitMarks("Pricing.java 4:8-18 #1 suspect")
}

func TestTypingElsewhereSendsNothing(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	e.open(pricing, pricingSource)
	r := shopResult()
	e.show(r)
	count := func() int {
		return len(settled[any](e, methodResult)) + len(settled[any](e, "textDocument/publishDiagnostics"))
	}
	before := count()
	e.edit(pricing, position{5, 0}, position{5, 0}, "// between methods")
	equal(t, "lenses", len(e.lenses(pricing)), 4)
	e.show(r) // publishes before it returns
	equal(t, "messages", count(), before)
}

func TestWorkspaceBehindASymbolicLink(t *testing.T) {
	e := connect(t)
	target := filepath.Join(e.root, "my shop é")
	must(t, os.Mkdir(target, 0o755))
	must(t, os.Symlink(target, filepath.Join(e.root, "link")))
	e.initialize(fullCapabilities, object{"top": 1}, filepath.Join(e.root, "link"))
	e.watcher(target).update(localizer.Update{State: localizer.StateDone, Result: shopResult()})
	e.awaitMarks("link/" + firstMark)

	// Editors differ in what they escape.
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri("") + "/my%20shop%20%c3%a9/" + pricing, "text": "\n" + pricingSource}})
	e.awaitMarks("my%20shop%20%C3%A9/Pricing.java 3:8-18 #1 suspect")
}

func TestResultWithoutSources(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 1})
	r := shopResult()
	r.Sources = nil
	e.show(r)
	e.awaitMarks("Pricing.java 2:0-0 #1 suspect")
	e.open(pricing, pricingSource)
	e.awaitMarks(firstMark)
}

func TestMarksFollowFilesOnDisk(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 1})
	r := shopResult()
	other := method("total", 11, 13)
	other.Path, r.Sources["Other.java"] = "Other.java", pricingSource
	r.Faults[0].Suspects = append(r.Faults[0].Suspects, other)
	e.show(r)
	e.awaitMarks(firstMark)

	path := filepath.Join(e.root, pricing)
	must(t, os.WriteFile(path, []byte("\n\n"+pricingSource), 0o644))
	e.awaitMarks("Pricing.java 4:8-18 #1 suspect")

	e.open(pricing, pricingSource)
	must(t, os.Remove(path))
	must(t, os.Remove(filepath.Join(e.root, cartTest)))
	e.awaitMarks("Other.java 11:8-13 #1 suspect")
	await(e, 0, func() int { return len(e.diagnostics()[e.uri("Other.java")][0].RelatedInformation) })

	must(t, os.WriteFile(path, []byte(pricingSource), 0o644))
	e.awaitMarks(firstMark)
}

func TestLinesInWordsFollowEdits(t *testing.T) {
	e := start(t, "{}", nil)
	e.open(pricing, pricingSource)
	e.open(cartTest, cartTestSource)
	r := shopResult()
	s := &r.Faults[0].Suspects[0]
	s.Facts, s.Rationale = []string{"Line 3 is run", "Called on line 3"}, "Line 3: with lines 3 and 4 it gives 3, as line 40 sees."
	s.Statements = []localizer.Statement{
		{Fact: 0, Words: []string{"Line ", " is run"}, Lines: []localizer.Place{{Path: pricing, Line: 3}}},
		{Fact: 1, Words: []string{"Called on line ", ""}, Lines: []localizer.Place{{Path: cartTest, Line: 3}}},
	}
	e.show(r)
	e.edit(pricing, position{}, position{}, "\n\n")
	e.edit(cartTest, position{}, position{}, "\n")
	_, text := e.hover(position{3, 10})
	contains(t, text, "- Line 5 is run\n- Called on line 4", "Line 5: with lines 5 and 6 it gives 3, as line 40 sees.")

	e.edit(pricing, position{4, 0}, position{5, 0}, "")
	_, text = e.hover(position{3, 10})
	contains(t, text, "Measured:\n- Called on line 4", "Line 3 (since removed): ")
}
