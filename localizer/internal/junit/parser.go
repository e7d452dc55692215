package junit

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// parser holds what the readers of all formats share.
type parser struct {
	scanner
	report *Report
	// The clips are reused from test to test.
	trace, output clip
	pool          *pool
	// kept estimates the memory that the report adds to the pool. keptText is its messages and output.
	kept, keptText int
	tests          int
	// onlyJUnit4 is set if no later framework can have run the tests.
	onlyJUnit4 bool
	// clippedFailures counts those that lost frames which may be the project's.
	clippedFailures int
}

func newParser(r io.Reader, path string, shared *pool) *parser {
	text, unknown := decode(r)
	p := &parser{
		scanner: scanner{input: input{r: text, buf: make([]byte, 32<<10)}, value: clip{limit: maxAttributeBytes}},
		report:  &Report{Path: path, run: &testrun.Run{Report: path}},
		trace:   clip{limit: maxTraceBytes},
		output:  clip{limit: maxTextBytes},
		pool:    shared,
	}
	if unknown != "" {
		p.warn(fmt.Sprintf("the encoding %q is not known, so the report is read as UTF-8; have the build write UTF-8", unknown))
	}
	return p
}

func (p *parser) warn(message string) {
	p.report.Warnings = append(p.report.Warnings, p.report.Path+": "+message)
}

// spend counts memory that the report keeps.
func (p *parser) spend(bytes int) {
	if p.kept += bytes; p.kept > maxKeptBytes {
		p.fail(limitError(fmt.Sprintf("more than %d MB of names and stack traces", maxKeptBytes>>20)))
	}
}

// intern returns the pool's copy of s.
func (p *parser) intern(s string) string {
	shared, ok := p.pool.texts[s]
	if !ok {
		shared = strings.Clone(s)
		p.pool.texts[shared] = shared
		p.spend(len(s))
	}
	return shared
}

// test starts a test, and counts it against the limits.
func (p *parser) test(class, name string) testrun.Test {
	if p.tests++; p.tests > maxTests {
		p.fail(limitError(fmt.Sprintf("more than %d tests", maxTests)))
	}
	p.spend(len(name))
	return testrun.Test{Class: p.intern(strings.TrimSpace(class)), Name: strings.TrimSpace(name), Run: p.report.run}
}

var digitGrouping = strings.NewReplacer(",", "", ".", "", " ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "")

// parseSeconds reads "1.5", "1,024.12", "0,160" and "1.024,12": the last mark is the decimal one.
// What it cannot read is 0.
func parseSeconds(s string) time.Duration {
	s = strings.TrimSuffix(strings.TrimSpace(s), "s")
	if i := strings.LastIndexAny(s, ".,"); i >= 0 {
		s = digitGrouping.Replace(s[:i]) + "." + s[i+1:]
	}
	seconds, err := strconv.ParseFloat(s, 64)
	if valid := err == nil && seconds >= 0 && seconds < 1e9; !valid {
		return 0
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Microsecond)
}
