package trial

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Launches holds how the build started the JVM of each task, in the project's copy.
type Launches map[task]*trace.Launch

type task struct{ module, name string }

// Learn notes the launch of a test's trace, which may be nil or have none.
func (l Launches) Learn(t *gather.Test, traced *trace.Trace) {
	if traced != nil && traced.Launch != nil {
		l[task{t.Run.ModuleKey(), t.Run.Task}] = traced.Launch
	}
}

func (l Launches) of(t *gather.Test) *trace.Launch { return l[task{t.Run.ModuleKey(), t.Run.Task}] }

// group is the tests of one launch, which is nil if it is not known.
type group struct {
	launch *trace.Launch
	tests  []*gather.Test
}

func (l Launches) groups(tests []*gather.Test) (groups []group) {
	for _, t := range tests {
		launch := l.of(t)
		i := slices.IndexFunc(groups, func(g group) bool { return g.launch == launch })
		if i < 0 {
			i, groups = len(groups), append(groups, group{launch: launch})
		}
		groups[i].tests = append(groups[i].tests, t)
	}
	return groups
}
