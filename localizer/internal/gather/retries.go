package gather

import (
	"cmp"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// settleRetries decides with the source what a report alone leaves open: which results of one name
// are attempts at one test, and which failed set-up was tried again.
func (s *Suite) settleRetries(results []testrun.Test) []testrun.Test {
	if !slices.ContainsFunc(results, func(t testrun.Test) bool { return len(t.Attempts) > 0 || t.Outlived }) {
		return results
	}
	settled := make([]testrun.Test, 0, len(results))
	flakes := map[Class]*testrun.Failure{}
	for _, t := range results {
		switch {
		case t.Outlived && s.retriedSetUp(t):
			flakes[Class{t.Class, t.Run}] = cmp.Or(flakes[Class{t.Class, t.Run}], t.Failure)
		case len(t.Attempts) > 0 && s.mayBeTwins(t):
			settled = append(settled, t.Attempts...)
		default:
			t.Attempts = nil
			settled = append(settled, t)
		}
	}
	// Set-up is no test, so one that it held up carries the flake.
	for i, t := range settled {
		if flake := flakes[Class{t.Class, t.Run}]; flake != nil && t.Status == testrun.Passed {
			settled[i].Status, settled[i].Failure = testrun.Flaky, flake
			delete(flakes, Class{t.Class, t.Run})
		}
	}
	return settled
}

func (s *Suite) mayBeTwins(t testrun.Test) bool {
	class, method := s.Index.Test(t.Class, t.Name, near(t.Run))
	if method == nil {
		method = outermostTest(s.chain(t.Failure, t.Run))
	}
	return class != nil && s.Index.Repeats(class, method)
}

// retriedSetUp reports whether the tests that ran after this failure cannot have, but for a retry.
// Gradle gives the same name to the failure of one method's argument provider.
func (s *Suite) retriedSetUp(t testrun.Test) bool {
	class, _ := s.Index.Test(t.Class, t.Name, near(t.Run))
	failed := outermostTest(s.chain(t.Failure, t.Run))
	return class != nil && failed != nil && s.Index.SetsUp(class, failed) && !s.Index.Repeats(class, nil)
}
