package localizer

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/agents"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
)

// Snapshot is all that a localization knew at one moment: the source, the test runs, the evidence,
// the ranking and a model's review. It is immutable and safe for concurrent use. It holds the text of
// the files that its failures lead to, so edits on disk do not change its answers.
type Snapshot struct {
	index    code.Index
	suite    *gather.Suite
	records  store.Records
	findings gather.Findings
	evidence *evidence.Evidence
	faults   []rank.Fault
	review   review
	// trials holds the time of each trial of a change.
	trials []time.Duration
	// byFormula is set if a formula alone made the ranking.
	byFormula bool
	// reports keep their pointers for as long as their files stay the same.
	reports []*junit.Report
	// buildErrors is nil unless a failed build is the newest thing known.
	buildErrors []BuildError
	// mayHaveCrashed holds the classes whose reports look as they do when a JVM dies.
	mayHaveCrashed []gather.Class
	// reportWarnings come from reading the reports, and warnings from the steps since.
	reportWarnings, warnings []string
}

// review is a model's work on a ranking.
type review struct {
	// model is "" unless an answer counted. faults is nil, or lines up with the snapshot's.
	model  string
	faults []agents.Review
	usage  Usage
}

func (s *Snapshot) reviewOf(fault int) agents.Review {
	if s.review.faults == nil {
		return agents.Review{}
	}
	return s.review.faults[fault]
}

func (s *Snapshot) withRecords(records store.Records) *Snapshot {
	next := *s
	next.records = records
	return &next
}

func (s *Snapshot) withReview(r review) *Snapshot {
	next := *s
	next.review = r
	return &next
}

// withCrashSigns looks for the signs of a JVM that died. A build that still runs shows them too.
func (s *Snapshot) withCrashSigns() *Snapshot {
	classes := s.suite.MayHaveCrashed()
	if len(classes) == 0 && len(s.mayHaveCrashed) == 0 {
		return s
	}
	next := *s
	next.mayHaveCrashed = classes
	return &next
}

// withWarnings returns s itself if none of them is new.
func (s *Snapshot) withWarnings(warnings ...string) *Snapshot {
	for _, warning := range warnings {
		if !slices.Contains(s.warnings, warning) {
			next := *s
			next.warnings = append(slices.Clip(s.warnings), warning)
			s = &next
		}
	}
	return s
}

func (s *Snapshot) withWarning(format string, args ...any) *Snapshot {
	return s.withWarnings(fmt.Sprintf(format, args...))
}

// traced reports whether any failure has a trace.
func (s *Snapshot) traced() bool {
	return slices.ContainsFunc(s.evidence.Failures, func(f *evidence.Failure) bool { return f.Trace != nil })
}
