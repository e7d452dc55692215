package gather

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

var (
	// assertionType matches the exceptions by which a test says that it saw something wrong.
	assertionType = regexp.MustCompile(`Assert|Comparison|MultipleFailure|^org\.mockito\.exceptions\.verification\.`)
	// echoMessage matches a failure that only says that something failed before, and will not be tried again.
	echoMessage = regexp.MustCompile(`failure threshold|^Could not initialize class `)
)

// throwSite is how many frames of a library name the place where it threw.
const throwSite = 4

// addCause says what the failure comes down to. Its frames must be known.
func addCause(f *evidence.Failure, reported *testrun.Failure) {
	for _, t := range reported.Chain {
		thrown := evidence.Thrown{Type: t.Type, Message: t.Message}
		for _, frame := range t.Frames[:min(len(t.Frames), throwSite)] {
			thrown.Classes = append(thrown.Classes, frame.Class)
		}
		f.Chain = append(f.Chain, thrown)
	}
	if strings.Contains(f.Type, "Multiple") || strings.Contains(f.Type, "Soft") {
		f.Chain = f.Chain[:1] // The rest are further failures, and no causes.
	}
	root := f.Chain[len(f.Chain)-1]
	if root.Type == "" && !f.Crashed || assertionType.MatchString(root.Type) || anywhere.MatchString(root.Type) {
		return
	}
	f.BeforeTest = len(f.Chain) > 1 && !slices.ContainsFunc(slices.Concat(f.Frames...), func(frame evidence.Frame) bool { return frame.Element.Test })
	var frames []evidence.Frame
	if len(f.Frames) >= len(f.Chain) {
		frames = f.Frames[len(f.Chain)-1]
	}
	switch {
	case len(frames) > 0 && !frames[0].Element.Test:
		f.Cause = fmt.Sprint(root.Type, frames[0].Element.Key(), frames[0].Line)
	case len(f.Chain) > 1:
		f.Cause, f.Outside = fmt.Sprint(root.Type, steadyWords(root.Message)), true
	case len(frames) > 0:
		f.Cause, f.Outside = fmt.Sprint(root.Type, frames[0].Element.Key(), frames[0].Line), true
	default:
		f.Outside = true
	}
}

// joinEchoes gives each failure that only repeats an earlier one the cause of that one.
func joinEchoes(failures []*evidence.Failure) {
	const mostOrigins = 50
	var origins, echoes []*evidence.Failure
	for _, f := range failures {
		if echoMessage.MatchString(f.Message) {
			echoes = append(echoes, f)
		} else if len(f.Chain) > 1 && f.Cause != "" && len(origins) < mostOrigins && !slices.ContainsFunc(origins, func(o *evidence.Failure) bool {
			return o.Cause == f.Cause && o.Class == f.Class
		}) {
			origins = append(origins, f)
		}
	}
	known := map[string]*evidence.Failure{}
	for _, echo := range echoes {
		origin, ok := known[echo.Message]
		if !ok {
			origin = originOf(echo, origins)
			known[echo.Message] = origin
		}
		if origin != nil {
			echo.Chain, echo.Cause, echo.Outside, echo.Echo = slices.Concat(echo.Chain[:1], origin.Chain[1:]), origin.Cause, origin.Outside, true
		}
	}
}

// originOf returns the failure that names what an echo does, or nil.
func originOf(echo *evidence.Failure, origins []*evidence.Failure) (origin *evidence.Failure) {
	if class, ok := strings.CutPrefix(echo.Message, "Could not initialize class "); ok {
		for _, o := range origins {
			if strings.Contains(o.Stack, class+".<clinit>") {
				return o
			}
		}
		return nil
	}
	// Both describe the thing that could not be made, at length.
	words, most := slices.Compact(steadyWords(echo.Message)), 0.7
	for _, o := range origins {
		theirs := steadyWords(o.Message)
		shared := slices.DeleteFunc(slices.Clone(words), func(w string) bool { _, ok := slices.BinarySearch(theirs, w); return !ok })
		if share := float64(len(shared)) / float64(len(words)); share > most {
			origin, most = o, share
		}
	}
	return origin
}

func unindexedSources(project *inputs.Project) map[string]bool {
	names := map[string]bool{}
	for _, asset := range project.AssetFiles {
		if f := (resource.File{Asset: asset}); f.IsSource() && !f.IsTestData() {
			names[path.Base(asset.Path)] = true
		}
	}
	return names
}

// passesUnindexed reports whether a stack holds production code of the project in another language.
func (g *gatherer) passesUnindexed(failure *testrun.Failure) bool {
	return len(g.unindexed) > 0 && slices.ContainsFunc(failure.Chain, func(t testrun.Throwable) bool {
		return slices.ContainsFunc(t.Frames, func(f testrun.Frame) bool { return g.unindexed[f.File] })
	})
}
