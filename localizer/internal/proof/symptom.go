package proof

import (
	"regexp"
	"strconv"

	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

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

func (s symptom) matches(other symptom) bool {
	return s.line == other.line && s.exception == other.exception && (s.varies || s.message == other.message)
}
