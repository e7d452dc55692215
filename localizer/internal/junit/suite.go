package junit

import (
	"cmp"
	"strings"
)

// classOutput heads output that the report does not tie to one test, as Gradle's by default.
const classOutput = "[Output of the whole test class]\n"

// junit reads <testsuite> or <testsuites>.
func (p *parser) junit(root *element) {
	// Surefire marks its retries, so a name that it repeats is another test.
	surefire := strings.Contains(root.attr("xsi:noNamespaceSchemaLocation"), "surefire")
	p.report.Tests = append(p.report.Tests, p.suite(root, "", !surefire)...)
	if p.byTestNG {
		p.report.format = formatTestNGCopy
	}
}

func (p *parser) suite(e *element, outer string, mayRetry bool) []Test {
	name := cmp.Or(e.attr("name"), outer)
	// Ant's merged reports keep the package apart.
	if pkg := e.attr("package"); pkg != "" && isClassName(pkg) && isClassName(name) && !strings.Contains(name, ".") {
		name = pkg + "." + name
	}
	var own, nested []Test
	output := clip{limit: maxOutputBytes}
	for child := range p.children(e, nil) {
		switch child.name {
		case "testsuite", "testsuites":
			nested = append(nested, p.suite(child, name, mayRetry)...)
		case "testcase":
			if test := p.testCase(child, name); p.err == nil {
				own = append(own, test)
			}
		case "error", "failure":
			test := p.test(name, "")
			test.Status, test.Failure = Failed, p.problem(child)
			if p.err == nil {
				own = append(own, test)
			}
		case "system-out", "system-err":
			p.text(child, &output)
		}
	}
	if mayRetry && !p.byTestNG {
		own = foldRetries(own)
	}
	p.shareOutput(own, &output)
	return append(own, nested...)
}

func (p *parser) shareOutput(tests []Test, output *clip) {
	text := ""
	for _, test := range tests {
		if test.Failure == nil || test.Failure.Output != "" {
			continue
		}
		if text == "" {
			if text = p.keep(output.String(), maxOutputBytes); text == "" {
				return
			}
			if len(tests) > 1 {
				text = classOutput + text
			}
		}
		test.Failure.Output = text
	}
}

func (p *parser) testCase(e *element, suite string) Test {
	test := p.test(cmp.Or(e.attr("classname"), e.attr("class"), suite), e.attr("name"))
	test.Duration = parseSeconds(e.attr("time"))
	skipped := e.attr("status") == "notrun" || e.attr("status") == "skipped" || e.attr("ignored") == "true"
	var failure, flake *Failure
	p.output.reset()
	for child := range p.children(e, nil) {
		switch child.name {
		case "failure", "error":
			if failure == nil {
				failure = p.problem(child)
			}
		case "flakyFailure", "flakyError":
			if flake == nil {
				flake = p.problem(child)
			}
		case "skipped", "ignored":
			skipped = true
		case "system-out", "system-err":
			p.text(child, &p.output)
		}
	}
	switch {
	case failure != nil:
		test.Status, test.Failure = Failed, failure
	case flake != nil:
		test.Status, test.Failure = Flaky, flake
	case skipped:
		test.Status = Skipped
	}
	if test.Failure != nil {
		test.Failure.Output = p.keep(p.output.String(), maxOutputBytes)
	}
	return test
}

// problem reads <failure> and its kin, and adds the output inside it to p.output.
func (p *parser) problem(e *element) *Failure {
	for child := range p.children(e, p.trace.reset()) {
		switch child.name {
		case "stackTrace":
			p.text(child, &p.trace)
		case "system-out", "system-err":
			p.text(child, &p.output)
		}
	}
	return p.failure(e.attr("type"), e.attr("message"), p.trace.String())
}
