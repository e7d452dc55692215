package gather

import (
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// fingerprint tells one failure of a test from another by its message. It is 0 for a test that did not fail.
func (t *Test) fingerprint() uint64 {
	if t.Status != testrun.Failed {
		return 0
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, t.Failure.Type, "\x00", t.Failure.Message)
	return hash.Sum64() | 1
}

// site does the same by where it failed, since two assertions may have one message. It takes the
// top of each stack, down to the test's own last frame, and no generated class, whose name may vary.
func (t *Test) site() uint64 {
	if t.Status != testrun.Failed {
		return 0
	}
	const unknownTest = 12
	hash := fnv.New64a()
	for _, throwable := range t.Failure.Chain {
		end := min(len(throwable.Frames), unknownTest)
		for i, f := range throwable.Frames {
			if t.Method != nil && f.Method == t.Method.Name && f.Class == t.Method.Class.Name {
				end = i + 1
			}
		}
		for _, f := range throwable.Frames[:end] {
			if f.Line > 0 && !strings.Contains(f.Class, "$$") {
				fmt.Fprint(hash, f.File, f.Line)
			}
		}
	}
	return hash.Sum64() | 1
}

// record returns the test's record, if it was made for the test's present result.
func (t *Test) record(records store.Records) (store.Record, bool) {
	r, ok := records[t.ID]
	if !ok || r.Failure != t.fingerprint() || r.Site != 0 && r.Site != t.site() {
		return store.Record{}, false
	}
	// After an edit, a test that passes is fixed and not flaky.
	if r.Doubt.Kind != store.NoDoubt && (r.Against != t.At.UnixNano() || t.Outdated && r.Doubt.Kind == store.Passed) {
		return store.Record{}, false
	}
	return r, true
}
