package agents

import (
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

func TestTheRootCauseLeadsInTheFullPipelineOnly(t *testing.T) {
	prompt := func(pipeline string, chain ...evidence.Thrown) string {
		p := newProject()
		failure := p.failure("CartTest.a", "Cart.total")
		failure.Chain, failure.Echo = chain, len(chain) > 1
		return p.review(t, pipeline, llm.Config{}, knows("Cart.total"), p.fault(failure)).reviewOf("Cart.total")
	}
	outer, root := evidence.Thrown{Type: "AssertionError"}, evidence.Thrown{Type: "SQLException", Message: "refused password=hunter2"}
	checkText(t, prompt("full", outer, root), "CartTest.a\nThe root cause of its failure:\n```\nSQLException: refused password=[masked]\n```\nIt failed with:")
	checkText(t, prompt("full", outer), "CartTest.a\nIt failed with:\n```\nAssertionError: message of CartTest.a\n```", "!root cause")
	checkText(t, prompt("paper", outer, root), "It failed with:", "!SQLException")
}

func TestSuspectsWithNoBodyAreReviewed(t *testing.T) {
	p := newProject()
	fault := p.fault(p.failure("CartTest.a", "app.db", "Repo.find", "Cart.gone"))
	for label, as := range map[string]struct {
		kind code.Kind
		text string
	}{"app.db": {code.KindResource, "db.password=hunter2"}, "Repo.find": {code.KindBodiless, "Cart find();"}, "Cart.gone": {code.KindField, ""}} {
		e := p.method(label)
		e.Kind, e.EndLine, p.text[e], p.accounts[e].Lines = as.kind, e.Line, as.text, []int{e.Line}
	}
	p.data["app.java"] = strings.Repeat("far=1\n", 998) + "db.user=sa\ndb.password=hunter2\n"
	o := p.review(t, "full", llm.Config{}, fakemodel.No(), fault)
	prompts := mapped(o.asked("method_review"), func(r fakemodel.Request) string { return r.Prompt })
	checkText(t, strings.Join(prompts, "\n"), "# Resource app: db", "!\n990| far", "999| db.user=sa\n1000?| db.password=[masked]", "!hunter2", "It has no body", "Cart find();")
	checkEqual(t, "warnings", o.warnings)
	checkEqual(t, "verdicts", []Verdict{o.opinion(0).Verdict, o.opinion(1).Verdict, o.opinion(2).Verdict}, Clean, Clean, Clean)
}
