package gather

import (
	"fmt"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// settleVersions puts the frames of multi-release classes, which a stack does not tell apart, in the
// version that the trace ran. Where that is not known, it adds the stack again for each other version.
func settleVersions(index code.Index, chain [][]evidence.Frame, trace *evidence.Trace) [][]evidence.Frame {
	var settled [][]evidence.Frame
	for _, frames := range chain {
		choices, most := make([][]*code.Element, len(frames)), 1
		for i, frame := range frames {
			choices[i] = possibleVersions(index, frame, trace)
			most = max(most, len(choices[i]))
		}
		for version := range most {
			stack := slices.Clone(frames)
			for i := range stack {
				stack[i].Element = choices[i][min(version, len(choices[i])-1)]
			}
			settled = append(settled, stack)
		}
	}
	return settled
}

func possibleVersions(index code.Index, frame evidence.Frame, trace *evidence.Trace) []*code.Element {
	versions := []*code.Element{frame.Element}
	for _, twin := range index.Twins(frame.Element, "") {
		if frame.Line == 0 || twin.Holds(frame.Line) {
			versions = append(versions, twin)
		}
	}
	if len(versions) == 1 || trace == nil {
		return versions
	}
	ran := slices.DeleteFunc(slices.Clone(versions), func(e *code.Element) bool {
		return !slices.ContainsFunc(trace.Runs, func(r *evidence.Run) bool { return r.Element == e })
	})
	if len(ran) > 0 {
		return ran
	}
	return versions
}

// versionWarnings names the classes of which a failure leads to more than one version.
func versionWarnings(index code.Index, footprints map[footprintKey]*evidence.Footprint) []string {
	twins, classes := map[*code.Element][]*code.Element{}, map[string]bool{}
	for _, f := range footprints {
		var versioned []*code.Element
		for c := range f.Candidates() {
			others, known := twins[c.Element]
			if !known {
				others = index.Twins(c.Element, "")
				twins[c.Element] = others
			}
			if len(others) == 0 {
				continue
			}
			if slices.ContainsFunc(others, func(e *code.Element) bool { return slices.Contains(versioned, e) }) {
				classes[c.Element.Class.Name] = true
			}
			versioned = append(versioned, c.Element)
		}
	}
	if len(classes) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("There are versions of %s for several Java releases, and it is not known which one ran. Each is a suspect.", some(classes))}
}
