package agents

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

const (
	// A briefing is in each of a fault's prompts. So it takes at most one part in briefingParts of the
	// budget, unless that is under leastBriefing.
	briefingParts, leastBriefing = 36, 600
	// mostNamedTests is how many further failures get a line each.
	mostNamedTests = 8
)

// briefingDetails start with more of fewer tests than the paper shows.
var briefingDetails = append([]detail{
	{tests: 3, code: 1500, message: 600, stack: 14, output: 300},
	{tests: 2, code: 900, message: 400, stack: 10, output: 200},
	{tests: 1, code: 1100, message: 400, stack: 10, output: 200},
}, details[3:]...)

// briefing tells of the failures. All of a fault's prompts start with it.
func (c *caseFile) briefing() string {
	allowance := min(c.Client.ContextTokens()/4, max(c.Client.Budget()/briefingParts, leastBriefing))
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.briefed != allowance {
		c.briefed, c.brief = allowance, c.writeBriefing(allowance)
	}
	return c.brief
}

func (c *caseFile) writeBriefing(allowance int) string {
	var text string
	var shown []*evidence.Failure
	for _, d := range briefingDetails {
		shown = c.shown(d.tests)
		lines := min(d.message/40, mostNamedTests)
		text = render("briefing", data{
			"Tests":    c.viewTests(d.tests, func(f *evidence.Failure) testView { return c.viewTest(f, d) }),
			"Alike":    c.nameTests(filtered(c.failures, func(f *evidence.Failure) bool { return !slices.Contains(shown, f) }), lines),
			"Apart":    c.nameTests(c.apart, lines/2),
			"Innocent": c.failures[0].Innocent,
		})
		// The rest is for the tests' data.
		if llm.Tokens(text) <= allowance*3/4 {
			break
		}
	}
	return strings.TrimSpace(text + "\n\n" + render("test-data", data{"Parts": c.testData(shown, allowance-llm.Tokens(text))}))
}

func (c *caseFile) viewTest(f *evidence.Failure, d detail) (view testView) {
	if test, line := failingTest(f); test != nil {
		view.Code = c.cut(test, marks{focus: known(line), failing: line, longest: d.code / 3}, d.code).text
	}
	if len(f.Chain) > 1 {
		root := f.Chain[len(f.Chain)-1]
		view.Cause = llm.Clip(c.message(root.Type, root.Message), d.message)
		// What is wrapped around it says less, and tends to repeat it.
		d.message /= 3
	}
	view.Message = llm.Clip(c.message(f.Type, f.Message), d.message)
	view.Stack = c.stack(f, d.stack, func(line string, first bool) bool {
		// Where a library threw tells what it was asked. Where an assertion did tells nothing.
		return strings.HasPrefix(line, "Suppressed:") || isFrame(line) && first && f.Cause != ""
	})
	view.Output = tail(withoutNoise(c.mask(f.Output)), d.output)
	return view
}

func (c *caseFile) message(kind, message string) string {
	return contextDump.ReplaceAllString(c.thrown(kind, message), "[…]")
}

// nameTests gives a line to each of n failures, first those whose messages differ, and counts the rest.
func (c *caseFile) nameTests(failures []*evidence.Failure, n int) []string {
	seen := map[string]bool{}
	different := filtered(failures, func(f *evidence.Failure) bool {
		first := !seen[f.Message]
		seen[f.Message] = true
		return first && !f.Echo
	})
	lines := mapped(head(distinct(append(head(different, n), head(failures, n)...)), n), func(f *evidence.Failure) string {
		root := evidence.Thrown{Type: f.Type, Message: f.Message}
		if len(f.Chain) > 1 {
			root = f.Chain[len(f.Chain)-1]
		}
		return oneLine(c.mask(simpleName(f.Class)+"."+f.Name), 30) + ": " + oneLine(c.message(simpleName(root.Type), root.Message), 40)
	})
	if more := len(failures) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("%d that are not listed", more))
	}
	return lines
}

func simpleName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

var (
	// contextDump is the whole configuration, which Spring's test runner puts into its message.
	contextDump = regexp.MustCompile(`\[\w*ContextConfiguration@.*`)
	colour      = regexp.MustCompile(`\x1b\[[\d;]*m`)
	// logPrefix is the time, level, process and thread of a line of a log.
	logPrefix = regexp.MustCompile(`^(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d\S*\s+(?:\[[^\]]*\]\s+)?([A-Z]{4,5})\s+(?:\d+ --- (?:\[[^\]]*\] )+)?`)
	// noise is what runners, the JVM and frameworks print whatever a test does.
	noise = regexp.MustCompile(`^[^\pL\pN]*$|^\s*(?:` + strings.Join([]string{
		`at \S+\(|\.\.\. \d+ (?:more|common)`,
		`unique-id: \[|display-name: |\[INFO\] (?:Running|Tests run)`,
		`SLF4J|Mockito is currently self-attaching|:: Spring Boot ::`,
		`Picked up \w+_OPTIONS|(?:OpenJDK|Java HotSpot).* VM warning`,
		`WARNING: (?:A Java agent|If a serviceability|Dynamic loading|(?:An i|All i|I)llegal (?:reflective|access)|Please consider|Use --illegal)`,
		`(?:INFO|DEBUG|TRACE) (?:org\.(?:springframework|hibernate|apache\.catalina|junit)|com\.zaxxer|o\.[sh]\.|o\.a\.c\.|c\.z\.)`,
		// Most of MockMvc's account of a request is empty.
		`(?:Async|FlashMap|ModelAndView):$|Async started = false`,
	}, "|") + `)|^ {4,}[A-Z][\w ]+ =(?: null| \[\]| \{\})?$`)
)

// withoutNoise keeps what the test and the program printed, and a line that repeats once.
func withoutNoise(output string) string {
	var lines []string
	for line := range strings.Lines(colour.ReplaceAllString(output, "")) {
		if line = logPrefix.ReplaceAllString(strings.TrimRight(line, " \r\n"), "$1 "); !noise.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(slices.Compact(lines), "\n")
}
