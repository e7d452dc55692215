package server

import (
	"maps"

	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// queryRounds bounds the queries for one publication. Each can lead into another file whose
// suspects the user has deleted.
const queryRounds = 10

// query is what the user wants to see of a snapshot. It is comparable.
type query struct {
	// update is the result that came with the snapshot, and stands for it.
	update      *localizer.Result
	top, faults int
	dismissed   *dismissals
}

// answer is a snapshot's reply to a query. Its positions are those of the analysed text.
type answer struct {
	query query
	// result holds the faults to show, and moreFaults counts the others.
	result     localizer.Result
	moreFaults int
	// deleted are the suspects that were left out because the user has deleted their methods.
	deleted []localizer.Suspect
	// dismissed counts those that the user ruled out and would else see, by their fault's first test.
	dismissed map[testID]int
}

// query needs server.mu.
func (f *folder) query() query {
	q := query{update: f.update.Result, top: f.settings.top, faults: f.settings.faults, dismissed: f.dismissed}
	if f.allFaults {
		q.faults = 0
	}
	return q
}

// catchUp asks the folder's snapshot again if the answer is out of date, and returns the update
// that the answer is for. Only the publisher calls it: handlers go on with the old answer meanwhile.
func (s *server) catchUp(f *folder) (update localizer.Update) {
	for range queryRounds {
		var q query
		var before *view
		if update, q, before = s.wanted(f); before != nil && before.answer.query == q && !before.outdated {
			break
		}
		if update.Result == nil {
			s.setAnswer(f, nil)
			break
		}
		a, err := s.answer(update, q, before)
		if err != nil {
			if s.ctx.Err() == nil {
				s.log(protocol.MessageTypeError, "Cannot list the suspects: "+err.Error())
			}
			break
		}
		s.setAnswer(f, a)
	}
	return update
}

// wanted returns the folder's last update, the query for it, and its view if it has one yet.
func (s *server) wanted(f *folder) (localizer.Update, query, *view) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.answer == nil || f.answer.query.update != f.update.Result {
		return f.update, f.query(), nil
	}
	return f.update, f.query(), s.viewOf(f)
}

func (s *server) setAnswer(f *folder, a *answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if value(a).query.update != value(f.answer).query.update {
		f.files = nil
	}
	f.answer, f.view = a, nil
}

// answer asks the update's snapshot. before is an earlier view of that snapshot, or nil. Its files
// tell which methods have been deleted.
func (s *server) answer(update localizer.Update, q query, before *view) (*answer, error) {
	shown := render.ShownFaults(update.Result.Faults, q.faults)
	a := &answer{query: q, moreFaults: len(update.Result.Faults) - len(shown), dismissed: map[testID]int{}}
	isShown := map[testID]bool{}
	for _, i := range shown {
		isShown[firstTest(&update.Result.Faults[i])] = true
	}
	files := value(before).files
	omit := func(fault *localizer.Fault, suspect *localizer.Suspect) bool {
		// Omitting the suspects of hidden faults saves working out their facts.
		if !isShown[firstTest(fault)] {
			return true
		}
		if q.dismissed.cover(fault, suspect) {
			a.dismissed[firstTest(fault)]++
			return true
		}
		if file := files[suspect.Path]; file != nil && !file.moves.holdsMethod(*suspect) {
			a.deleted = append(a.deleted, *suspect)
			return true
		}
		return false
	}
	result, err := s.engine.query(s.ctx, update, localizer.Query{Top: q.top, Omit: omit})
	if err != nil {
		return nil, err
	}
	a.result = *result
	a.result.Faults, a.result.Sources = make([]localizer.Fault, len(shown)), map[string]string{}
	for n, i := range shown {
		a.result.Faults[n] = result.Faults[i]
	}
	if before != nil {
		// The text of a deleted method shows when an undo brings it back.
		maps.Copy(a.result.Sources, before.answer.result.Sources)
	}
	maps.Copy(a.result.Sources, result.Sources)
	return a, nil
}

// testID names a test, also in a later run.
type testID struct {
	Class string `json:"class"`
	Name  string `json:"name"`
}

func firstTest(f *localizer.Fault) testID {
	if len(f.FailedTests) == 0 {
		return testID{}
	}
	return testID{f.FailedTests[0].Class, f.FailedTests[0].Name}
}
