package junit

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// placeSoftFailure gives an exception that gathers failed assertions the frames of the first of
// them. Its own tell only where they were gathered. testClass may be any text.
func placeSoftFailure(chain []testrun.Throwable, testClass string) {
	first := &chain[0]
	gathers := strings.HasSuffix(first.Type, "MultipleFailuresError")
	if gathers && len(chain) > 1 && len(chain[1].Frames) > 0 {
		first.Frames = chain[1].Frames
		return
	}
	if !gathers && !strings.HasSuffix(first.Type, "SoftAssertionError") {
		return
	}
	// AssertJ ends each assertion's message with its place, less the package.
	var quoted []testrun.Frame
	for line := range strings.Lines(first.Message) {
		if frame, ok := parseFrame(strings.TrimSpace(line)); ok && !strings.Contains(frame.Class, ".") {
			quoted = append(quoted, frame)
		}
	}
	if len(quoted) == 0 {
		return
	}
	// Where the exception has no frames, those lines were taken for them.
	own := first.Frames
	for _, frame := range quoted {
		if len(own) > 0 && own[0] == frame {
			own = own[1:]
		}
	}
	first.Frames = stackAt(quoted[0], own, testClass)
}

// stackAt returns what is known of the stack at a place whose class has no package.
func stackAt(place testrun.Frame, gatherer []testrun.Frame, testClass string) []testrun.Frame {
	home := slices.IndexFunc(gatherer, func(f testrun.Frame) bool { return f.File == place.File })
	if home >= 0 {
		testClass = gatherer[home].Class
	} else if len(gatherer) > 0 && outerClass(place.Class) != outerClass(testClass[strings.LastIndexByte(testClass, '.')+1:]) &&
		slices.ContainsFunc(gatherer, func(f testrun.Frame) bool { return f.Class == testClass }) {
		return gatherer // The place is in a helper of some package, and the test's own line is sure.
	}
	place.Class = testClass[:strings.LastIndexByte(testClass, '.')+1] + place.Class
	for i, frame := range gatherer {
		switch {
		case frame.Class != place.Class:
		case frame.Method == place.Method:
			return slices.Concat([]testrun.Frame{place}, gatherer[i+1:])
		case strings.HasPrefix(place.Method, "lambda$"+frame.Method+"$"):
			return slices.Concat([]testrun.Frame{place}, gatherer[i:])
		}
	}
	return []testrun.Frame{place}
}

// isFurtherFailure reports whether next is one more failure of the test before it. Surefire writes
// a test case for each that JUnit 4 announces, as for an ErrorCollector or a failed @After.
func (p *parser) isFurtherFailure(before, next testrun.Test) bool {
	return before.Class == next.Class && before.Name == next.Name && testrun.IsClassName(next.Name) &&
		before.Status == testrun.Failed && next.Status == testrun.Failed && (p.onlyJUnit4 || ranUnder(next.Failure, "org.junit.runners."))
}
