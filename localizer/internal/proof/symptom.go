package proof

import (
	"regexp"
	"strconv"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// effect is what a change did to a failed test.
type effect uint8

const (
	// unknown is for a change that did not compile, or a test that did not run.
	unknown effect = iota
	same
	otherwise
	earlier
	later
	cured
)

func (e effect) addTo(t *evidence.Tally) {
	if count := map[effect]*int{same: &t.Same, otherwise: &t.Otherwise, earlier: &t.Earlier, later: &t.Later}[e]; count != nil {
		*count++
	}
}

// symptom is how a test failed.
type symptom struct {
	exception, message string
	// line is that of the test's own method, or 0.
	line int
	// varies is set if the message is another in each run.
	varies bool
}

var identityHash = regexp.MustCompile(`@[0-9a-f]{4,8}\b`)

func symptomOf(t *trace.Trace) (s symptom) {
	if t == nil || t.Thrown == nil {
		return s
	}
	s.exception, s.message = t.Thrown.Type, identityHash.ReplaceAllString(t.Thrown.Message, "")
	if frames := regexp.MustCompile(`\.`+regexp.QuoteMeta(t.Method)+`\([^:)]*:(\d+)\)`).FindAllStringSubmatch(t.Thrown.Stack, -1); frames != nil {
		s.line, _ = strconv.Atoi(frames[len(frames)-1][1])
	}
	return s
}

// steady returns what of the symptom another run of the unchanged test had too.
func (s symptom) steady(other symptom) symptom {
	s.varies = other.exception != "" && s.message != other.message
	return s
}

// against returns the effect of a change after which the test failed with other.
func (s symptom) against(other symptom) effect {
	switch {
	case s.line > 0 && other.line > s.line && other.exception == s.exception:
		return later
	case other.line < s.line:
		return earlier
	case s.line != other.line || s.exception != other.exception || !s.varies && s.message != other.message:
		return otherwise
	}
	return same
}
