package fact

import (
	"fmt"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// PointedAt says that a failure's message gives one of the suspect's lines.
type PointedAt evidence.Frame

// Words implements [Fact].
func (f PointedAt) Words(line Line) string {
	return "The failure's message points to line " + line(f.Element, f.Line)
}

// Shared gives a word that the suspect shares with one of a failure's texts.
type Shared struct {
	Text evidence.Text
	Word string
}

var texts = [evidence.Texts]string{"the failure's message", "an outer exception", "the failure's message", "the test's output", "the failed test", "the failed assertion"}

// Words implements [Fact].
func (f Shared) Words(Line) string { return fmt.Sprintf("Shares %q with %s", f.Word, texts[f.Text]) }

// NamedInMessage says that a failure's message has the suspect's own name.
type NamedInMessage struct{ Word string }

// Words implements [Fact].
func (f NamedInMessage) Words(Line) string {
	return fmt.Sprintf("The failure's message names %q", f.Word)
}

// Route gives a path that the failed test asks for, and that leads to the suspect.
type Route struct{ Path string }

// Words implements [Fact].
func (f Route) Words(Line) string {
	return fmt.Sprintf("Its path fits %q, which the failed test asks for", f.Path)
}

// NearMiss gives a word of the suspect's that the failure has in another spelling.
type NearMiss struct{ Word string }

// Words implements [Fact].
func (f NearMiss) Words(Line) string {
	return fmt.Sprintf("Has %q, which the failure or its test spells a little differently", f.Word)
}

// EditNamed gives a word that the suspect's edit added or removed, and that the failure holds.
type EditNamed struct{ Word string }

// Words implements [Fact].
func (f EditNamed) Words(Line) string {
	return fmt.Sprintf("The edit adds or removes %q, which the failure or its test holds", f.Word)
}

// Referred gives code, of the failed test or behind it, that leads to the suspect or to its file.
type Referred struct {
	evidence.Frame
	File bool
}

// Words implements [Fact].
func (f Referred) Words(line Line) string {
	text := "Used by " + f.Element.String()
	if f.File {
		text = "Its file is used by " + f.Element.String()
	}
	if f.Line > 0 {
		text += ", on line " + line(f.Element, f.Line)
	}
	return text
}
