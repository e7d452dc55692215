package trace

import (
	"fmt"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// The main classes that trials use. The first needs the tracer's option, and the second its jar on
// the class path. Each reads requests that end with an empty line, and ends each answer with Done.
const (
	RunnerClass   = "java.agentfl.Runner"
	CompilerClass = "agentfl.Compiler"
	// AnswerMark starts each line of an answer, among whatever else a JVM prints.
	AnswerMark = "agentfl: "
	Done       = AnswerMark + "done"
)

// Launch is how a test JVM was started.
type Launch struct {
	JavaHome, Dir string
	// Args are the JVM's, with the properties that the build set afterwards.
	Args, ClassPath, Env []string
	// Began is for the caller to set, on a JVM that ran in the user's own folders.
	Began time.Time
}

// Direct reports whether the user started the JVM, and not our build in the project's copy.
func (l *Launch) Direct() bool { return !l.Began.IsZero() }

// Line holds the values at a watched line of a class.
type Line struct {
	Class string
	evidence.Values
}

// Branch is a conditional jump that a test ran, Count times. A line can hold several.
type Branch struct {
	Name   string
	Method *Method
	Line   int32
	Count  int64
}

// Inversion makes a branch go the other way in each test: the Nth time, or always if that is 0.
// A test that takes over MaxSteps turns of loops fails.
type Inversion struct {
	Branch        string
	Nth, MaxSteps int64
}

// Selection is a test class, and the names of the methods to run. With none, all are run.
type Selection struct {
	Class   string
	Methods []string
}

// Request asks a runner for tests, in order. The project's classes are loaded anew from folders, if
// there are any, and else are as the last request left them. inversion may be nil.
func Request(tests []Selection, folders []string, inversion *Inversion) (lines []string) {
	for _, folder := range folders {
		lines = append(lines, "folder "+folder)
	}
	if inversion != nil {
		lines = append(lines, fmt.Sprint("invert ", inversion.Branch, " ", inversion.Nth, " ", inversion.MaxSteps))
	}
	for _, test := range tests {
		lines = append(lines, strings.Join(append([]string{"test", test.Class}, test.Methods...), "\t"))
	}
	return lines
}

func (j *jvm) readLaunch(d *decoder) {
	list := func() []string {
		items := make([]string, d.count())
		for i := range items {
			items[i] = d.text()
		}
		return items
	}
	if launch := (&Launch{JavaHome: d.text(), Dir: d.text(), Args: list(), ClassPath: list(), Env: list()}); !d.bad {
		j.launch = launch
	}
}

func (j *jvm) readValues(d *decoder) {
	variables := func() []evidence.Variable {
		all := make([]evidence.Variable, d.count())
		for i := range all {
			all[i] = evidence.Variable{Name: d.text(), Value: d.text()}
		}
		return all
	}
	s, lines := j.scopes[d.number()], make([]Line, d.count())
	for i := range lines {
		lines[i] = Line{d.text(), evidence.Values{Line: int(d.number() & 0xFFFF), Visits: d.number(), Visit: d.number(), Before: variables(), Assigned: variables()}}
	}
	if s != nil && !d.bad {
		s.values = lines
	}
}

func (j *jvm) readBranches(d *decoder) {
	s, steps := j.scopes[d.number()], d.number()
	var branches []Branch
	for range d.count() {
		if name, site, line, count := d.text(), j.sites[d.number()], d.number(), d.number(); site != nil && count > 0 {
			branches = append(branches, Branch{name, &site.method.Method, int32(line & 0xFFFF), count})
		}
	}
	if s != nil && !d.bad {
		s.branches, s.steps = branches, steps
	}
}
