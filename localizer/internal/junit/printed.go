package junit

import (
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Printed reads exceptions that come from no report, as it would from one. Its zero value is ready for use.
type Printed struct{ p *parser }

// Failure makes the failure of a test of testClass from an exception's class, message and printed stack trace.
func (f *Printed) Failure(testClass, class, message, trace string) *testrun.Failure {
	if f.p == nil {
		f.p = newParser(strings.NewReader(""), "", newPool())
	}
	return f.p.failure(testClass, class, message, trace)
}
