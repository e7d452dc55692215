package server

import (
	"bytes"
	"encoding/json"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	methodResult   = "agentfl/result"
	methodStatus   = "agentfl/status"
	methodWithdraw = "agentfl/withdrawQuestion"
	// extensionVersion is the version of these notifications and of the commands' arguments.
	extensionVersion = 1
	// compactTests limits the failed tests of each fault for an editor that asks for compact results.
	compactTests = 100
)

type statusParams struct {
	Folder  string          `json:"folder"`
	State   localizer.State `json:"state"`
	Message string          `json:"message"`
}

type resultParams struct {
	statusParams
	Result *resultJSON `json:"result"`
}

// resultJSON and the types below add to the command line's JSON. Their fields hide embedded ones.
type resultJSON struct {
	localizer.Result
	Faults     json.RawMessage `json:"faults"`
	MoreFaults int             `json:"moreFaults,omitempty"`
	Headline   string          `json:"headline,omitempty"`
}

type faultJSON struct {
	FailedTests     []testJSON `json:"failedTests"`
	MoreFailedTests int        `json:"moreFailedTests,omitempty"`
	localizer.Fault
	Suspects  []suspectJSON `json:"suspects"`
	Untraced  bool          `json:"untraced,omitempty"`
	Dismissed int           `json:"dismissed,omitempty"`
}

type testJSON struct {
	*localizer.FailedTest
	Label string `json:"label,omitempty"`
}

type suspectJSON struct {
	*localizer.Suspect
	Changed   bool         `json:"changed"`
	EditLines []string     `json:"editLines,omitempty"`
	Inline    []inlineJSON `json:"inline,omitempty"`
}

// inlineJSON is the text to show beside a line.
type inlineJSON struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// encodeFaults gives the view's faults as the editor gets them.
func (v *view) encodeFaults(compact bool) []byte {
	faults := make([]faultJSON, len(v.Faults))
	for i, f := range v.Faults {
		tests := len(f.FailedTests)
		if compact {
			tests = min(tests, compactTests)
		}
		out := faultJSON{
			FailedTests: make([]testJSON, tests), MoreFailedTests: len(f.FailedTests) - tests,
			Fault: f, Suspects: make([]suspectJSON, len(f.Suspects)),
		}
		if compact {
			out.Untraced, out.Dismissed = f.Untraced, v.answer.dismissed[firstTest(&f)]
		}
		for j := range out.FailedTests {
			out.FailedTests[j].FailedTest = &f.FailedTests[j]
			if compact {
				out.FailedTests[j].Label = render.TestLabel(f.FailedTests[j])
			}
		}
		for j := range out.Suspects {
			s := &f.Suspects[j]
			out.Suspects[j] = suspectJSON{Suspect: s, Changed: v.changed[s]}
			if compact {
				// Whole diffs would be sent again with each keystroke that moves a mark.
				brief := *s
				brief.Edit, brief.Values = "", nil
				if out.Suspects[j].Suspect = &brief; s.Edit != "" {
					out.Suspects[j].EditLines = v.quote(mark{Suspect: s}, hoverLines, reasonLimit).Diff()
				}
				for _, values := range inlineValues(s) {
					out.Suspects[j].Inline = append(out.Suspects[j].Inline, inlineJSON{values.Line, plain(values.String(), reasonLimit)})
				}
			}
		}
		faults[i] = out
	}
	return encode(faults)
}

// encode uses the encoder that the command line does, so that the two agree.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// told is what the editor was last told of a folder.
type told struct {
	resultParams
	// view is the last one that was found to give Result.
	view *view
}

// publishResult tells the editor what is new in a folder, and returns what it then knows.
func (s *server) publishResult(last told, status statusParams, v *view) told {
	next := told{resultParams{status, nil}, v}
	if v != nil {
		next.Result = &resultJSON{Result: v.Result, MoreFaults: v.answer.moreFaults}
		if s.client.compact {
			next.Result.Headline = v.Headline()
		}
		if v == last.view {
			next.Result.Faults = last.Result.Faults
		} else {
			next.Result.Faults = v.encodeFaults(s.client.compact)
		}
	}
	// Messages and token counts change with each step of the work, and alone are worth no result.
	progress := isWorking(status.State) && status.State == last.State
	newResult := last.Folder == "" || !sameButForUsage(last.Result, next.Result) ||
		!progress && value(last.Result).Usage != value(next.Result).Usage
	switch newStatus := status != last.statusParams; {
	case newResult, newStatus && !s.client.compact && !progress:
		s.send(methodResult, encode(next.resultParams))
		return next
	case newStatus && s.client.compact:
		s.send(methodStatus, encode(status))
		last.statusParams = status
	}
	last.view = v
	return last
}

func sameButForUsage(a, b *resultJSON) bool {
	if a == nil || b == nil {
		return a == b
	}
	rest := func(r resultJSON) []byte {
		r.Faults, r.Usage = nil, localizer.Usage{}
		return encode(r)
	}
	return bytes.Equal(a.Faults, b.Faults) && bytes.Equal(rest(*a), rest(*b))
}

// isWorking reports whether a state is one whose messages are progress. Waiting is not: its message
// says what the user has to do.
func isWorking(state localizer.State) bool { return state.Busy() && state != localizer.StateWaiting }
