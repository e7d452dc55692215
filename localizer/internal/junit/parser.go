package junit

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// parser holds what the readers of all formats share.
type parser struct {
	scanner
	report *Report
	// The clips are reused from test to test.
	trace, output clip
	// names lets equal class and method names share their memory.
	names map[string]string
	// kept estimates the memory that the report holds, and tests counts its entries.
	kept, tests int
}

func newParser(r io.Reader, path string) *parser {
	text, unknown := decode(r)
	p := &parser{
		scanner: scanner{input: input{r: text, buf: make([]byte, 32<<10)}, value: clip{limit: maxAttributeBytes}},
		report:  &Report{Path: path, run: &testrun.Run{Report: path}},
		trace:   clip{limit: maxTraceBytes},
		output:  clip{limit: maxOutputBytes},
		names:   map[string]string{},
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

func (p *parser) thrifty() bool { return p.kept > thriftAfterBytes }

func (p *parser) intern(s string) string {
	shared, ok := p.names[s]
	if !ok {
		shared = strings.Clone(s)
		p.names[shared] = shared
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

// keep returns the part of a text that a failure keeps.
func (p *parser) keep(s string, limit int) string {
	if p.thrifty() {
		limit = thriftTextBytes
	}
	s = shorten(s, limit)
	p.spend(len(s))
	return s
}

var rebreak = strings.NewReplacer("\tat ", "\n\tat ", ")\t... ", ")\n\t... ", ")Caused by: ", ")\nCaused by: ", " moreCaused by: ", " more\nCaused by: ")

// failure builds a failure from whichever of its parts the report gives.
func (p *parser) failure(class, message, trace string) *testrun.Failure {
	class, message, trace = strings.TrimSpace(class), strings.TrimSpace(message), strings.TrimSpace(trace)
	// A report that was reformatted may have lost the line breaks between frames.
	if strings.Contains(trace, ")\tat ") {
		trace = rebreak.Replace(trace)
	}
	// Some writers put the whole trace in the message.
	if !hasFrame(trace) && hasFrame(message) {
		trace, message = message, ""
	}
	chain := parseStack(trace, message)
	first := &chain[0]
	// Surefire 2 cuts the trace at a colon to get the type, and so may give more than a class.
	if strings.ContainsAny(class, " \n") && first.Type != "" {
		class = ""
	}
	first.Type = cmp.Or(class, first.Type)
	// Gradle's message starts with the class.
	if rest, ok := strings.CutPrefix(message, first.Type); ok && first.Type != "" && (rest == "" || rest[0] == ':') && first.Message != message {
		message = strings.TrimPrefix(rest, ":")
	}
	first.Message = cmp.Or(message, first.Message)

	for i, t := range chain {
		if p.thrifty() {
			t.Frames = t.Frames[:min(len(t.Frames), thriftFrames)]
		}
		frames := ends(t.Frames, maxFrames)
		for j, f := range frames {
			frames[j] = testrun.Frame{Class: p.intern(f.Class), Method: p.intern(f.Method), File: p.intern(f.File), Line: f.Line}
		}
		p.spend(len(frames)*int(unsafe.Sizeof(testrun.Frame{})) + int(unsafe.Sizeof(t)))
		chain[i] = testrun.Throwable{Type: p.intern(t.Type), Message: p.keep(t.Message, maxMessageBytes), Frames: frames}
	}
	return &testrun.Failure{Type: first.Type, Message: first.Message, Stack: p.keep(trace, maxStackBytes), Chain: chain}
}

// ends returns a copy of s that has at most limit elements, taken from its start and its end.
func ends[T any](s []T, limit int) []T {
	if len(s) == 0 {
		return nil
	}
	head := min(len(s), limit/2)
	tail := max(head, len(s)-limit/2)
	return append(append(make([]T, 0, head+len(s)-tail), s[:head]...), s[tail:]...)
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
