package server

import (
	"flag"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"pgregory.net/rapid"
)

var (
	pieces    = rapid.SliceOf(rapid.SampledFrom([]string{"a", " ", "\t", "é", "世", "🚚", "\u2028", "\n", "\r\n", "\r"}))
	encodings = rapid.SampledFrom([]protocol.PositionEncodingKind{protocol.PositionEncodingKindUTF8, protocol.PositionEncodingKindUTF16})
	lineBreak = regexp.MustCompile("\r\n|\r|\n")
)

// property checks with a fixed seed, unless -rapid.seed gives another.
func property(t *testing.T, check func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		must(t, seed.Set("1"))
	}
	rapid.Check(t, check)
}

// endOf works out the position at the end of s the slow and obvious way.
func endOf(s string, encoding protocol.PositionEncodingKind) protocol.Position {
	lines := lineBreak.Split(s, -1)
	last := lines[len(lines)-1]
	width := len(last)
	if encoding == protocol.PositionEncodingKindUTF16 {
		width = len(utf16.Encode([]rune(last)))
	}
	return protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(width)}
}

// drawText gives a text that does not start with "\n", so that it splits no "\r\n" when appended.
func drawText(t *rapid.T, label string) string {
	return strings.TrimLeft(strings.Join(pieces.Draw(t, label), ""), "\n")
}

func TestPositionsAgreeWithTheObviousWay(t *testing.T) {
	property(t, func(t *rapid.T) {
		before, after, encoding := drawText(t, "before"), drawText(t, "after"), encodings.Draw(t, "encoding")
		text, want := newText(before+after), endOf(before, encoding)
		if got := text.position(len(before), encoding); got != want {
			t.Fatalf("position is %v, want %v", got, want)
		}
		if got := text.offset(want, encoding); got != len(before) {
			t.Fatalf("offset is %d, want %d", got, len(before))
		}
	})
}

func TestReplaceSplices(t *testing.T) {
	property(t, func(t *rapid.T) {
		before, old, after, with := drawText(t, "before"), drawText(t, "old"), drawText(t, "after"), drawText(t, "with")
		encoding := encodings.Draw(t, "encoding")
		r := protocol.Range{Start: endOf(before, encoding), End: endOf(before+old, encoding)}
		if got, want := newText(before+old+after).replace(r, with, encoding).content, before+with+after; got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestAnyPositionLandsOnACharacterOfItsLine(t *testing.T) {
	property(t, func(t *rapid.T) {
		content, encoding := drawText(t, "text"), encodings.Draw(t, "encoding")
		pos := protocol.Position{Line: rapid.Uint32().Draw(t, "line"), Character: rapid.Uint32().Draw(t, "character")}
		before := content[:newText(content).offset(pos, encoding)]
		got, end := endOf(before, encoding), endOf(content, encoding)
		if pos.Line > end.Line && got != end || pos.Line <= end.Line && (got.Line != pos.Line || got.Character > pos.Character) {
			t.Fatalf("%v became %v", pos, got)
		}
		if strings.ToValidUTF8(before, "") != before {
			t.Fatalf("%v splits a character", pos)
		}
	})
}
