package ties

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

const (
	// textBytes is how much is read of the start of a message, and of the end of a test's output.
	textBytes      = 20_000
	mostComplaints = 10
)

var (
	// folders and packages match what qualifies a name. All files and classes share those words.
	folders  = regexp.MustCompile(`(?:[/\\][\w.~-]+){4,}[/\\]`)
	packages = regexp.MustCompile(`\b(?:[a-z][a-z\d_]*\.){2,}(\p{Lu})`)
	quoted   = regexp.MustCompile(`'[^'\n]{1,80}'|"[^"\n]{1,160}"|\[[^\[\]\n]{1,80}]|<[^<>\n]{1,80}>|: \S{1,80}$`)
	// complaint matches a line of output that tells of something wrong.
	complaint = regexp.MustCompile(`(?im)^.*(?:error|exception|warn|fail|reject|invalid|\bbad\b|missing|not found).*$`)
	// comparison parts what an assertion expected from what it saw.
	comparison = regexp.MustCompile(`(?is)(?:expected|expecting)(.*)\s(?:but|to be equal to|to contain)\b(.*)`)
)

// clues holds the words of one failure's texts.
type clues struct {
	*evidence.Failure
	texts [evidence.Texts]terms
	// messages is those of the whole chain, and names every word that may name a class or a file.
	messages string
	names    terms
	// paths are those that the test's literals hold, such as "/owners/1".
	paths []string
}

func newClues(f *evidence.Failure, source code.Source) *clues {
	c := &clues{Failure: f, names: terms{}}
	for i := range c.texts {
		c.texts[i] = terms{}
	}
	for i, thrown := range f.Chain {
		message := thrown.Message[:min(len(thrown.Message), textBytes)]
		if c.messages += message + "\n"; i < len(f.Chain)-1 {
			c.texts[evidence.OuterText].addText(unqualified(message))
		} else {
			c.addRoot(thrown, message)
		}
	}
	c.texts[evidence.OutputText].addText(unqualified(strings.Join(complaint.FindAllString(f.Output[max(len(f.Output)-textBytes, 0):], mostComplaints), "\n")))
	if !f.BeforeTest {
		c.addTest(source)
	}
	for _, words := range c.texts {
		maps.Copy(c.names, words)
	}
	return c
}

func (c *clues) addTest(source code.Source) {
	if c.Test != nil {
		c.texts[evidence.TestText].addLiterals(source.Code(c.Test))
		c.names.addText(source.Code(c.Test))
		c.paths = pathsIn(source.Code(c.Test))
	}
	for candidate := range c.Candidates() {
		if e := candidate.Element; e.Test && e != c.Test {
			c.names.addLiterals(source.Code(e))
			c.paths = append(c.paths, pathsIn(source.Code(e))...)
		}
	}
	if frame, ok := c.Assertion(); ok && frame.Element.Holds(frame.Line) {
		if lines := strings.Split(source.Code(frame.Element), "\n"); frame.Line-frame.Element.StartLine < len(lines) {
			c.texts[evidence.AssertionText].addLiterals(lines[frame.Line-frame.Element.StartLine])
		}
	}
}

func (c *clues) addRoot(thrown evidence.Thrown, message string) {
	plain, key := unqualified(message), c.texts[evidence.KeyText]
	c.texts[evidence.RootText].addText(plain)
	// JUnit 4 puts brackets around the very letters that differ.
	if sides := comparison.FindStringSubmatch(strings.NewReplacer("[", "", "]", "").Replace(plain)); sides != nil {
		different := differing(sides[1], sides[2])
		// A whole page differs from a phrase in too many words, and punctuation in none.
		if len(different) == 0 || len(different) > shortText {
			different = terms{}.addText(slices.MinFunc(sides[1:], func(a, b string) int { return len(a) - len(b) }))
		}
		maps.Copy(key, different)
		return
	}
	key.addText(strings.Join(quoted.FindAllString(plain, -1), " ")).add(thrown.Type[strings.LastIndexAny(thrown.Type, ".$")+1:])
	// They may name a library whose version is wrong.
	if c.Outside {
		message += " " + strings.Join(thrown.Classes, " ")
	}
	key.addLibraries(strings.Join(packages.FindAllString(message, -1), " "))
}

// words returns those of some texts together.
func (c *clues) words(texts ...evidence.Text) terms {
	all := terms{}
	for _, text := range texts {
		maps.Copy(all, c.texts[text])
	}
	return all
}

func unqualified(text string) string {
	return packages.ReplaceAllString(folders.ReplaceAllString(text, " "), "$1")
}
