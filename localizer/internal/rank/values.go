package rank

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// actualPatterns find the value that an assertion saw, in the words of each library.
var actualPatterns = []*regexp.Regexp{
	regexp.MustCompile(`(?s)but was: ?(?:[\w.$]+(?:@\w+)?)?<(.*)>\s*$`), // JUnit
	regexp.MustCompile(`(?s)but found \[(.*)\]\s*$`),                    // TestNG
	regexp.MustCompile(`(?s)but:? was:? (.*?)\s*$`),                     // AssertJ, Hamcrest, Truth
	regexp.MustCompile(`to be \w+ but was (\w+)`),                       // AssertJ's booleans
}

// actualValue returns the value that the failed assertion saw, if its message says.
func actualValue(f *evidence.Failure) (string, bool) {
	for _, pattern := range actualPatterns {
		if match := pattern.FindStringSubmatch(f.Message); match != nil {
			return bare(match[1]), true
		}
	}
	if strings.HasSuffix(f.Message, "expected: not <null>") {
		return "null", true
	}
	return "", false
}

// unmarked drops the brackets with which JUnit 4 marks where two strings differ.
var unmarked = strings.NewReplacer("[", "", "]", "", `\n`, "\n", `\t`, "\t", `\r`, "\r", `\"`, `"`, `\\`, `\`)

// bare strips a value of the quoting that differs between assertion messages and traces.
func bare(value string) string {
	return strings.Trim(unmarked.Replace(value), `"'<>`)
}

// sameValue reports whether a recorded value is the one that the assertion saw. Either may be cut short.
func sameValue(recorded, actual string) bool {
	if recorded == "" {
		return false
	}
	if start, _, cut := strings.Cut(recorded, "...(length "); cut {
		return strings.HasPrefix(actual, bare(start))
	}
	if strings.HasSuffix(recorded, "."+actual) && unicode.IsLetter(rune(recorded[0])) {
		return true // An enum constant is recorded with its type.
	}
	recorded = bare(recorded)
	if middle := strings.TrimSuffix(strings.TrimPrefix(actual, "..."), "..."); middle != actual && middle != "" {
		return strings.Contains(recorded, middle)
	}
	return recorded == actual || recorded+"L" == actual
}

// wrongValueSource follows the value that the assertion saw, from the method that the test called to
// the one that first returned it. It returns that one's node, or nil.
func (v *view) wrongValueSource() (source *node) {
	actual, ok := actualValue(v.Failure)
	if !ok {
		return nil
	}
	inChain := map[int]bool{}
	for candidates, after := v.calls.entries, int64(0); ; {
		next, latest := -1, int64(0)
		for _, place := range candidates {
			for _, call := range v.nodes[place].detail().Calls {
				if !inChain[place] && call.End > max(latest, after) && sameValue(call.Returned, actual) {
					next, latest = place, call.End
				}
			}
		}
		if next < 0 {
			return source
		}
		source, inChain[next] = &v.nodes[next], true
		candidates, after = v.calls.callees[next], min(source.detail().Last, latest)
	}
}
