package junit

import (
	"cmp"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// classOutput heads output that the report does not tie to one test, as Gradle's by default.
const classOutput = "[Output of the whole test class]\n"

// junit reads <testsuite> or <testsuites>.
func (p *parser) junit(root *element) {
	surefire := strings.Contains(root.attr("xsi:noNamespaceSchemaLocation"), "surefire")
	p.report.run.BySurefire = surefire
	p.report.Tests = append(p.report.Tests, p.suite(root, "", surefire)...)
	if p.byTestNG {
		p.report.format = formatTestNGCopy
	}
}

func (p *parser) suite(e *element, outer string, surefire bool) []testrun.Test {
	name := cmp.Or(e.attr("name"), outer)
	// Ant's merged reports keep the package apart.
	if pkg := e.attr("package"); pkg != "" && testrun.IsClassName(pkg) && testrun.IsClassName(name) && !strings.Contains(name, ".") {
		name = pkg + "." + name
	}
	var own, nested []testrun.Test
	var skipReason string
	output := clip{limit: maxTextBytes}
	for child := range p.children(e, nil) {
		switch child.name {
		case "testsuite", "testsuites":
			nested = append(nested, p.suite(child, name, surefire)...)
		case "properties":
			p.properties(child)
		case "testcase":
			test, reason := p.testCase(child, name)
			if p.err != nil || surefire && len(own) > 0 && p.isFurtherFailure(own[len(own)-1], test) {
				continue
			}
			// Surefire writes an attempt that TestNG retried as a skip, with the failure for a reason.
			if last := len(own) - 1; surefire && skipReason != "" && own[last].Class == test.Class && own[last].Name == test.Name {
				if own = own[:last]; test.Status == testrun.Passed {
					test.Status, test.Failure = testrun.Flaky, p.failure("", "", skipReason, "")
				}
			}
			own, skipReason = append(own, test), reason
		case "error", "failure":
			test := p.test(name, "")
			test.Status, test.Failure = testrun.Failed, p.problem(child, name)
			if p.err == nil {
				own = append(own, test)
			}
		case "system-out", "system-err":
			p.text(child, &output)
		}
	}
	p.shareOutput(own, &output)
	// Surefire marks its own retries. Shortened traces cannot tell a retry from another test.
	if !surefire && !p.byTestNG && !p.clipsFrames() {
		markOutlived(own)
		own = foldRetries(own)
	}
	return append(own, nested...)
}

func (p *parser) shareOutput(tests []testrun.Test, output *clip) {
	text := ""
	for _, test := range tests {
		if test.Failure == nil || test.Failure.Output != "" {
			continue
		}
		if text == "" {
			if text = p.keep(output.String()); text == "" {
				return
			}
			if len(tests) > 1 {
				text = classOutput + text
			}
		}
		test.Failure.Output = text
	}
}

func (p *parser) testCase(e *element, suite string) (test testrun.Test, skipReason string) {
	test = p.test(cmp.Or(e.attr("classname"), e.attr("class"), suite), e.attr("name"))
	if suite = strings.TrimSpace(suite); suite != test.Class {
		test.Suite = p.intern(suite)
	}
	test.Duration = parseSeconds(e.attr("time"))
	skipped := e.attr("status") == "notrun" || e.attr("status") == "skipped" || e.attr("ignored") == "true"
	var failure, flake *testrun.Failure
	var reason string
	p.output.reset()
	for child := range p.children(e, nil) {
		switch child.name {
		case "failure", "error":
			if failure == nil {
				failure = p.problem(child, test.Class)
			}
		case "flakyFailure", "flakyError":
			if flake == nil {
				flake = p.problem(child, test.Class)
			}
		case "skipped", "ignored":
			skipped, reason = true, child.attr("message")
		case "system-out", "system-err":
			p.text(child, &p.output)
		}
	}
	switch {
	case failure != nil:
		test.Status, test.Failure = testrun.Failed, failure
	case flake != nil:
		test.Status, test.Failure = testrun.Flaky, flake
	case skipped:
		test.Status, skipReason = testrun.Skipped, reason
	}
	if test.Failure != nil {
		test.Failure.Output = p.keep(p.output.String())
	}
	return test, skipReason
}

// problem reads <failure> and its kin, and adds the output inside it to p.output.
func (p *parser) problem(e *element, testClass string) *testrun.Failure {
	for child := range p.children(e, p.trace.reset()) {
		switch child.name {
		case "stackTrace":
			p.text(child, &p.trace)
		case "system-out", "system-err":
			p.text(child, &p.output)
		}
	}
	return p.failure(testClass, e.attr("type"), e.attr("message"), p.trace.String())
}
