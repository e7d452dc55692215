package ties

import (
	"maps"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// outputBytes is how much of the end of a test's output is read.
const outputBytes = 3000

// clues holds the words of one failure's texts.
type clues struct {
	*evidence.Failure
	texts [evidence.Texts]terms
	// messages is those of the whole chain, and names every word that may name a class or a file.
	messages string
	names    terms
}

func newClues(f *evidence.Failure, source code.Source) *clues {
	c := &clues{Failure: f, names: terms{}}
	for i := range c.texts {
		c.texts[i] = terms{}
	}
	for i, thrown := range f.Chain {
		c.messages += thrown.Message + "\n"
		if i < len(f.Chain)-1 {
			c.texts[evidence.OuterText].addText(thrown.Message)
			continue
		}
		c.texts[evidence.RootText].addText(thrown.Message)
		if f.Outside {
			// They name the library, whose version may be wrong.
			c.texts[evidence.OuterText].addText(strings.Join(thrown.Classes, " "))
		}
	}
	c.texts[evidence.OutputText].addText(f.Output[max(len(f.Output)-outputBytes, 0):])
	if f.Test != nil {
		c.texts[evidence.TestText].addLiterals(source.Code(f.Test))
		c.names.addText(source.Code(f.Test))
	}
	for candidate := range f.Candidates() {
		if e := candidate.Element; e.Test && e != f.Test {
			c.names.addLiterals(source.Code(e))
		}
	}
	if frame, ok := f.Assertion(); ok && frame.Element.Holds(frame.Line) {
		if lines := strings.Split(source.Code(frame.Element), "\n"); frame.Line-frame.Element.StartLine < len(lines) {
			c.texts[evidence.AssertionText].addLiterals(lines[frame.Line-frame.Element.StartLine])
		}
	}
	for _, words := range c.texts {
		maps.Copy(c.names, words)
	}
	return c
}
