package trial

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Launches holds how test JVMs were started: by the build in the project's copy, for each task, and
// by the user in direct runs, for each class.
type Launches map[store.ClassID]*trace.Launch

// anyClass files the newest direct launch of a module.
const anyClass = "*"

func taskOf(t *gather.Test) store.ClassID {
	return store.ClassID{Module: t.Run.ModuleKey(), Task: t.Run.Task}
}

func classOf(t *gather.Test, class string) store.ClassID {
	return store.ClassID{Module: t.Run.ModuleKey(), Class: class}
}

// Learn notes the launch of a test's trace, which may be nil or have none.
func (l Launches) Learn(t *gather.Test, traced *trace.Trace) {
	switch {
	case traced == nil || traced.Launch == nil:
	case !traced.Launch.Direct():
		l[taskOf(t)] = traced.Launch
	case t.Status == testrun.Failed:
		l[classOf(t, t.Class)], l[classOf(t, anyClass)] = traced.Launch, traced.Launch
	}
}

// of prefers the launch that gave a test its result. A failure may come of how it was started, so
// only a passing test makes do with that of another class.
func (l Launches) of(t *gather.Test) *trace.Launch {
	built, direct := l[taskOf(t)], l[classOf(t, t.Class)]
	switch {
	case t.Direct && direct != nil:
		return direct
	case t.Passed():
		return cmp.Or(built, direct, l[classOf(t, anyClass)])
	}
	return cmp.Or(built, direct)
}

func (l Launches) drop(unfit func(*trace.Launch) bool) {
	verdicts := map[*trace.Launch]bool{}
	maps.DeleteFunc(l, func(_ store.ClassID, launch *trace.Launch) bool {
		if _, known := verdicts[launch]; !known {
			verdicts[launch] = unfit(launch)
		}
		return verdicts[launch]
	})
}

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
