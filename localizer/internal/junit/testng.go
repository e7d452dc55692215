package junit

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// testNG reads <testng-results>.
func (p *parser) testNG(e *element) {
	p.report.format = formatTestNG
	for child := range p.children(e, nil) {
		switch child.name {
		case "suite", "test":
			p.testNG(child)
		case "class":
			p.testNGClass(child)
		}
	}
}

// testNGRun is one <test-method>: a test, a configuration method, or an attempt that was retried.
type testNGRun struct {
	testrun.Test
	config, retried bool
	// row tells the rows of a data provider apart.
	row string
}

func (p *parser) testNGClass(e *element) {
	var runs []testNGRun
	retries := map[string]*testrun.Failure{}
	for child := range p.children(e, nil) {
		if child.name != "test-method" {
			continue
		}
		run := p.testNGMethod(child, e.attr("name"))
		switch {
		case p.err != nil:
		case run.retried:
			retries[run.row] = run.Failure
		case !run.config || run.Status == testrun.Failed:
			runs = append(runs, run)
		}
	}
	// TestNG does not always list a test's attempts in order.
	p.report.Tests = slices.Grow(p.report.Tests, len(runs))
	for _, run := range runs {
		if flake := retries[run.row]; flake != nil && run.Status == testrun.Passed {
			run.Status, run.Failure = testrun.Flaky, flake
		}
		p.report.Tests = append(p.report.Tests, run.Test)
	}
}

func (p *parser) testNGMethod(e *element, class string) testNGRun {
	run := testNGRun{Test: p.test(class, e.attr("name")), config: e.attr("is-config") == "true", retried: e.attr("retried") == "true"}
	run.Duration = parseSeconds(e.attr("duration-ms")) / 1000
	row := &clip{limit: maxNameBytes}
	var exception, message string
	p.trace.reset()
	p.output.reset()
	for child := range p.children(e, nil) {
		for part := range p.children(child, nil) {
			switch child.name + "/" + part.name {
			case "exception/message":
				exception, message = child.attr("class"), p.text(part, &clip{limit: maxAttributeBytes}).String()
			case "exception/full-stacktrace", "exception/short-stacktrace":
				exception = child.attr("class")
				p.text(part, p.trace.reset())
			case "reporter-output/line":
				p.text(part, &p.output)
			case "params/param":
				for value := range p.children(part, nil) {
					p.text(value, row)
				}
			}
		}
	}
	run.row = run.Name + "\n" + row.String()
	p.spend(len(run.row))
	switch strings.ToUpper(e.attr("status")) {
	case "FAIL":
		run.Status = testrun.Failed
	case "SKIP":
		run.Status = testrun.Skipped
	}
	if run.Status == testrun.Failed || run.retried {
		run.Failure = p.failure(class, exception, message, p.trace.String())
		run.Failure.Output = p.keep(p.output.String())
	}
	return run
}
