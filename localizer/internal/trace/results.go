package trace

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// JVM is what one file tells of a run as a whole.
type JVM struct {
	// Began is the JVM's start under Config.Results. Ended is when it last wrote.
	Began, Ended time.Time
}

// Thrown is the exception of a failure. Stack is what printStackTrace writes.
type Thrown struct{ Type, Message, Stack string }

// Disabled is a test that its framework never began. With no Method it is all of a class.
type Disabled struct {
	Class, Method string
	JVM           *JVM
}

// beganAt reads the time that starts a file's name.
func beganAt(path string) time.Time {
	stem, _, _ := strings.Cut(filepath.Base(path), "-")
	millis, _ := strconv.ParseInt(stem, 10, 64) // With another name, all else is newer.
	return time.UnixMilli(millis)
}

func (j *jvm) readThrown(d *decoder) {
	if s, thrown := j.scopes[d.number()], (&Thrown{d.text(), d.text(), d.text()}); s != nil && !d.bad {
		s.thrown = thrown
	}
}

// Name returns what a build tool's report would call the test.
func (t *Trace) Name(tool testrun.Tool) string {
	s := t.names()
	switch {
	case t.SetUp:
		return t.Method
	case s.isTestNG():
		return strings.ReplaceAll(s.legacy, "\x00", "?")
	case tool == testrun.Gradle:
		return cmp.Or(s.display, t.Method)
	}
	return cmp.Or(strings.Replace(s.legacy, t.Method+"()", t.Method, 1), s.display, t.Method)
}

// Signature returns the test's method, with the types of its parameters where they are known.
func (t *Trace) Signature() string {
	if typed := parameterTypes.FindString(t.names().legacy); t.Method != "" && identifier(typed) == t.Method {
		return typed
	}
	return t.Method
}

var firstRow = regexp.MustCompile(`^[^\[]*(\[[01][\]:])+`)

// Row reports whether the test is one of several that its method gives, and if it may be the first.
func (t *Trace) Row() (is, first bool) {
	s := t.names()
	name := cmp.Or(s.legacy, s.display)
	// TestNG's rows have no numbers, and cannot be run one by one.
	return !t.SetUp && strings.Contains(name, "["), s.isTestNG() || firstRow.MatchString(name)
}

// OfClass reports whether it is the set-up of a class, and not that of one test method.
func (t *Trace) OfClass() bool {
	// Of TestNG's, only configuration methods have a name to display.
	return t.SetUp && (t.Method == "" || t.names().parent == nil && t.Display != "")
}

// Host returns the top-level class that ran a test which is not its own, or "": the heir of a
// nested class, or the runner of a scenario.
func (t *Trace) Host() string {
	for s := t.names().parent; s != nil && testrun.MayBeShared(t.Class); s = s.parent {
		if s.class != "" && !strings.Contains(s.class, "$") && testrun.IsClassName(s.class) {
			if s.class == topLevel(t.Class) {
				break
			}
			return s.class
		}
	}
	return ""
}

// Origin returns the folder or jar of the test's class or, failing that, of any class that it ran.
func (t *Trace) Origin() string {
	if origin := t.origin(); origin != "" || len(t.Runs) == 0 {
		return origin
	}
	return t.Runs[0].Method.Origin
}
