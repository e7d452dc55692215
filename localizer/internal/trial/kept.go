package trial

import (
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// secretVariable matches the variables that are never stored. A kept launch takes them from our own
// environment. Launch.java has the same words.
var secretVariable = regexp.MustCompile(`(?i)^[^=]*(KEY|TOKEN|SECRET|PASS|CREDENTIAL)`)

// Keep adds the launches to those that are stored for the suite's project.
func (l Launches) Keep(suite *gather.Suite) error {
	if len(l) == 0 {
		return nil
	}
	all := maps.Clone(l)
	all.Restore(suite)
	var kept []store.Launch
	places := map[*trace.Launch]int{}
	for id, launch := range all {
		if _, known := places[launch]; !known {
			k := store.Launch{
				JavaHome: launch.JavaHome, Dir: launch.Dir, Args: launch.Args, ClassPath: launch.ClassPath, Began: launch.Began,
				Env: slices.DeleteFunc(slices.Clone(launch.Env), secretVariable.MatchString), Present: slices.DeleteFunc(slices.Clone(launch.ClassPath), isMissing),
			}
			if !launch.Direct() {
				k.BuildArgs = suite.Args
			}
			places[launch], kept = len(kept), append(kept, k)
		}
		kept[places[launch]].Serves = append(kept[places[launch]].Serves, id)
	}
	return store.SaveLaunches(suite.Root, suite.Project.State, kept)
}

// Restore adds the stored launches that are of the suite's project and have all their files.
func (l Launches) Restore(suite *gather.Suite) {
	secrets := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !secretVariable.MatchString(variable) })
	for _, k := range store.LoadLaunches(suite.Root, suite.Project.State) {
		if !k.BuildArgs.Allow(suite.Args) || slices.ContainsFunc(k.Present, isMissing) {
			continue
		}
		launch := &trace.Launch{JavaHome: k.JavaHome, Dir: k.Dir, Args: k.Args, ClassPath: k.ClassPath, Env: slices.Concat(secrets, k.Env), Began: k.Began}
		for _, id := range k.Serves {
			if l[id] == nil {
				l[id] = launch
			}
		}
	}
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}
