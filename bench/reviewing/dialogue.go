package reviewing

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/internal/secret"
)

// dialogue is what a transcript shows.
type dialogue struct {
	// Sequence is the longest chain of requests of which each was sent after the last was answered.
	Answers, Rejected, Sequence int
	// Judged counts the prompts that review or compare the bug's suspect, and Whole those of them
	// that hold all its faulty lines.
	Judged, Whole int
}

func readDialogue(transcript io.Reader, truth Truth) (d dialogue, err error) {
	depths, answered := map[int]int{}, 0
	for decoder := json.NewDecoder(transcript); decoder.More(); {
		var record struct {
			ID, Status    int
			URL, Rejected string
			Request       json.RawMessage
		}
		if err := decoder.Decode(&record); err != nil {
			return d, err
		}
		switch {
		case record.Rejected != "":
			d.Rejected++
		case record.URL != "":
			depths[record.ID] = answered + 1
			d.Sequence = max(d.Sequence, answered+1)
			r, err := fakemodel.ReadRequest(bytes.NewReader(record.Request))
			if err != nil {
				return d, err
			}
			if (r.Task == "method_review" || r.Task == "top_method") && r.Offers(truth.methods()...) {
				if d.Judged++; truth.isIn(r.Prompt) {
					d.Whole++
				}
			}
		case record.Status == 200:
			d.Answers++
			answered = max(answered, depths[record.ID])
		}
	}
	return d, nil
}

func (t Truth) methods() (methods []fakemodel.Method) {
	for _, s := range t.Suspects {
		methods = append(methods, fakemodel.Method{Label: s.Label, Class: s.Class, Path: s.Path, Line: s.Line})
	}
	return methods
}

// isIn reports whether a prompt lists each faulty line under its number, whole but for its secrets.
func (t Truth) isIn(prompt string) bool {
	for number, text := range t.Lines {
		text = strings.TrimSpace(text)
		spellings := regexp.QuoteMeta(text) + "|" + regexp.QuoteMeta(secret.MaskTokens(text)) + "|" + regexp.QuoteMeta(secret.MaskSetting(text))
		if text != "" && !regexp.MustCompile(fmt.Sprintf(`(?m)^%d[*?]*\|[ \t]*(?:%s)`, number, spellings)).MatchString(prompt) {
			return false
		}
	}
	return true
}
