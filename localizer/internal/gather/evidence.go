package gather

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Evidence returns what the reports, the source and the records say, with or without the outcome
// of experiments.
func (s *Suite) Evidence(records store.Records, experiments bool) *evidence.Evidence {
	e := &evidence.Evidence{Bodies: map[*code.Element]code.Body{}}
	for _, t := range s.Tests {
		record, traced := t.Record(records)
		if t.Status == testrun.Passed && traced {
			e.Passing = append(e.Passing, record.Trace)
		}
		if t.Status != testrun.Failed {
			continue
		}
		f := s.failure(t)
		if f.NotReproduced = record.PassedAgainst != 0; !f.NotReproduced {
			f.Trace = record.Trace
		}
		if len(record.Frames) > 0 {
			f.Frames = record.Frames
		}
		if experiments {
			f.Cures, e.Experimented = record.Cures, e.Experimented || record.Experimented
		}
		e.Failures = append(e.Failures, f)
		for _, m := range append(f.Methods(), f.Test) {
			if m != nil {
				e.Bodies[m] = s.body(m)
			}
		}
	}
	return e
}

func (s *Suite) body(m *code.Element) code.Body {
	body, ok := s.bodies[m]
	if !ok {
		body = s.Index.Measure(m)
		s.bodies[m] = body
	}
	return body
}

func (s *Suite) failure(t *Test) *evidence.Failure {
	f := &evidence.Failure{
		Class: t.Class, Name: t.Name, Test: t.Method, Frames: s.chain(t.Failure, t.Run.Report),
		Type: t.Failure.Type, Message: t.Failure.Message, Stack: t.Failure.Stack, Output: t.Failure.Output,
	}
	if f.Test == nil {
		f.Test = outermostTest(f.Frames)
	}
	class := t.Source
	if class == nil && f.Test != nil {
		class = f.Test.Class
	}
	if class != nil {
		f.Reached = s.Index.Reach(class, f.Test)
	}
	return f
}

// chain returns the project's frames of the exception and of each cause.
func (s *Suite) chain(failure *testrun.Failure, report string) [][]evidence.Frame {
	chain := make([][]evidence.Frame, len(failure.Chain))
	for i, throwable := range failure.Chain {
		for _, frame := range throwable.Frames {
			jvm := java.JVMMethod{Class: frame.Class, Name: frame.Method, SourceFile: frame.File, Near: report}
			if m := s.Index.Resolve(jvm, frame.Line); m != nil {
				chain[i] = append(chain[i], evidence.Frame{Element: m, Line: max(frame.Line, 0)})
			} else if m := s.Index.Resolve(jvm, 0); m != nil {
				// The file was edited after the run, and the method has moved.
				chain[i] = append(chain[i], evidence.Frame{Element: m})
			}
		}
	}
	return chain
}

// outermostTest finds the test by its stack, where the report gives only a display name.
func outermostTest(chain [][]evidence.Frame) *code.Element {
	for _, frames := range chain {
		if n := len(frames); n > 0 && frames[n-1].Element.Class.Test {
			return frames[n-1].Element
		}
	}
	return nil
}
