package gather

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// mostCached is how many of the latest loads of earlier tests are kept for a failure.
const mostCached = 2000

// loader turns what JVMs loaded into the project's files.
type loader struct {
	// classes gives the file of each class, and assets the paths of the resources by their names.
	classes map[string]string
	assets  map[string][]string
}

func (s *Suite) newLoader() loader {
	l := loader{map[string]string{}, map[string][]string{}}
	for _, f := range s.Index.Files() {
		for _, c := range f.Classes {
			l.classes[c.Name] = f.Path
		}
	}
	for _, asset := range s.Project.AssetFiles {
		l.assets[path.Base(asset.Path)] = append(l.assets[path.Base(asset.Path)], asset.Path)
	}
	return l
}

// with returns a trace that also has the loads of a traced test.
func (l loader) with(runs *evidence.Trace, traced *trace.Trace) *evidence.Trace {
	own, cached := l.files(traced.Loaded), l.files(traced.LoadedSoFar[max(len(traced.LoadedSoFar)-mostCached, 0):])
	maps.DeleteFunc(cached, func(file string, _ bool) bool { return own[file] })
	return &evidence.Trace{Runs: runs.Runs, Loaded: slices.Sorted(maps.Keys(own)), Cached: slices.Sorted(maps.Keys(cached))}
}

func (l loader) files(loads []trace.Load) map[string]bool {
	files := map[string]bool{}
	for _, load := range loads {
		if file, ok := l.classes[load.Class]; ok {
			files[file] = true
		}
		for _, asset := range l.assets[path.Base(load.File)] {
			if isCopyOf(load.File, asset) {
				files[asset] = true
			}
		}
	}
	return files
}

// isCopyOf reports whether an opened path is a resource, or the copy that a build has put on the class path.
func isCopyOf(opened, asset string) bool {
	opened = "/" + path.Clean(opened)
	if strings.HasSuffix(opened, "/"+asset) || opened[1] != '/' && strings.HasSuffix("/"+asset, opened) {
		return true
	}
	folder, name, ok := strings.Cut("/"+asset, "/resources/")
	output, isNamed := strings.CutSuffix(opened, "/"+name)
	if !ok || !isNamed {
		return false
	}
	// Maven, Gradle and IDEs name the folder after the set of sources, in one of these ways.
	set := path.Base(folder)
	return slices.Contains([]string{set, set + "-classes"}, path.Base(output)) || set == "main" && path.Base(output) == "classes"
}
