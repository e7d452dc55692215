package render

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	// sarifResults is the most that GitHub shows of a run.
	sarifResults = 5000
	// sarifBytes bounds the results once gzipped. GitHub refuses a log of over 10 MB, and the rest is
	// for the notes and the deeper indentation.
	sarifBytes = 7_000_000
	// sarifNotes bounds each kind of note.
	sarifNotes = 100
)

// byteCount is a writer that only counts.
type byteCount int

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// sarifFindings returns a result for each suspect that fits GitHub's limits, and notes on what has none.
func sarifFindings(r *localizer.Result, files *sarifFiles, faults int) (results []object, notes []string) {
	var size byteCount
	measure := json.NewEncoder(gzip.NewWriter(&size))
	measure.SetIndent("", "  ")
	taken, count := map[int][]object{}, 0
	chosen := ShownFaults(r.Faults, faults)
	offerByRank(r.Faults, chosen, func(fault, suspect int) bool {
		suspects := r.Faults[fault].Suspects
		if len(suspects) == 0 {
			return true
		}
		result := sarifResult(r, files, fault, suspects[suspect])
		_ = measure.Encode(result) // Writing the log reports the same error.
		if count++; count > sarifResults || size > sarifBytes {
			return false
		}
		taken[fault] = append(taken[fault], result)
		return true
	})

	results = []object{}
	shown := slices.DeleteFunc(chosen, func(i int) bool { return len(taken[i]) == 0 && len(r.Faults[i].Suspects) > 0 })
	for _, i := range shown {
		results = append(results, taken[i]...)
		if f := r.Faults[i]; len(f.Suspects) == 0 {
			var labels []string
			for _, test := range f.FailedTests[:min(len(f.FailedTests), shownTests)] {
				labels = append(labels, TestLabel(test))
			}
			notes = append(notes, strings.Join(labels, ", ")+": "+noSuspectsNote)
		} else if len(taken[i]) < len(f.Suspects) {
			notes = append(notes, fmt.Sprintf("Only the first %d suspects of fault %d are listed; --format json gives all.", len(taken[i]), i+1))
		}
	}
	notes = firstNotes(notes, "note")
	if len(shown) < len(r.Faults) {
		notes = append(notes, "Not listed: "+otherFaults(r.Faults, shown)+". --format json gives all.")
	}
	return results, notes
}

// firstNotes keeps sarifNotes of the notes, and counts the rest as noun.
func firstNotes(notes []string, noun string) []string {
	if len(notes) <= sarifNotes {
		return notes
	}
	return append(notes[:sarifNotes:sarifNotes], "Not listed: "+Count(len(notes)-sarifNotes, "more "+noun)+".")
}
