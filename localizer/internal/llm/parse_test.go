package llm

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

type finding struct {
	Reason  string
	Methods []struct{ Method string }
	Line    int
}

var (
	methodNames  = []string{"Cart.total()", "Cart.add(Item)", "Cart.add(Item, int)"}
	findingShape = Object(Text("reason", "", 40), List("methods", 2, Object(Choice("method", "", methodNames))), Number("line", "", []int{3, 4}).Optional())
)

const sound = `{"reason": "why", "methods": [{"method": "Cart.total()"}], "line": 3}`

// replies map a reply to its answer, or to its error.
var replies = map[string]string{
	sound: "{why [{Cart.total()}] 3}",
	"Sure {see below}:\n```json\n" + sound + "\n```\nDone.":                    "{why [{Cart.total()}] 3}",
	`<think>{"reason": "draft", "methods": []}</think>` + sound:                "{why [{Cart.total()}] 3}",
	`{"reason": "draft", "methods": []} hmm</think>` + sound:                   "{why [{Cart.total()}] 3}",
	`{"answer": ` + sound + `}`:                                                "{why [{Cart.total()}] 3}",
	`{"Reason": " why ", "methods": {"method": "total"}, "line": "3", "x": 1}`: "{why [{Cart.total()}] 3}",
	`{"reason": "a </think> {", "methods": [], "line": 9}`:                     "{a </think> { [] 0}",
	"{\"reason\": \"two\nlines\", \"methods\": []}":                            "{two lines [] 0}",
	`{"reason": "One whole sentence. And then it stops in", "methods": []}`:    "{One whole sentence. [] 0}",
	`{"reason": "r", "methods": [{"method": "Cart.gone()"}, {"method": "cart.add(Item,int)"}, {"method": "total()"}, {"method": "total"}]}`: "{r [{Cart.add(Item, int)} {Cart.total()}] 0}",

	"":                             "no complete JSON object",
	sound[:20]:                     "no complete JSON object",
	"<think>" + sound:              "no complete JSON object",
	sound[:len(sound)-1]:           `"reason" is missing`,
	`{"reason": 5, "methods": []}`: `"reason" has no text`,
	`{"reason": "r", "methods": [{"method": "Cart.add"}]}`:     `"Cart.add" is not among the choices`,
	`{"reason": "r", "methods": [{"method": "Till.total()"}]}`: `"Till.total()" is not among the choices`,
}

func TestParse(t *testing.T) {
	for reply, want := range replies {
		answer, err := parse[finding](reply, findingShape, nil)
		if got := fmt.Sprint(answer, err); !strings.Contains(got, want) || (err == nil) != strings.HasPrefix(want, "{") {
			t.Errorf("%s: got %s, want %s", reply, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for reply := range replies {
		f.Add(reply)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		answer, err := parse[finding](reply, findingShape, nil)
		if err != nil {
			return
		}
		length := utf8.RuneCountInString(answer.Reason)
		valid := length > 0 && length <= 81 && utf8.ValidString(answer.Reason) && len(answer.Methods) <= 2 && slices.Contains([]int{0, 3, 4}, answer.Line)
		for _, m := range answer.Methods {
			valid = valid && slices.Contains(methodNames, m.Method)
		}
		if !valid {
			t.Errorf("accepted %+v", answer)
		}
	})
}

func TestClip(t *testing.T) {
	const text = "discountedAmount(1050) = größer 日本語\n        end"
	for limit := range Tokens(text) + 1 {
		got := Clip(text, limit)
		if kept := strings.TrimSuffix(got, " …"); !strings.HasPrefix(text, kept) || !utf8.ValidString(got) || Tokens(kept) > limit || (got == text) != (limit == Tokens(text)) {
			t.Errorf("limit %d: got %q", limit, got)
		}
	}
}

func TestSchemasOfListsCodeAndManyNumbers(t *testing.T) {
	checkText(t, List("a", 2, Code("", "", 9)).OrNone().schema(true), `"maxItems":2`, `"maxLength":9`, "!minItems", "!minLength")
	many := Number("line", "", slices.Repeat([]int{7}, mostListed+1))
	if _, err := many.conform(8.0); err == nil || strings.Contains(many.schema(true), "enum") {
		t.Errorf("got %v and %s", err, many.schema(true))
	}
}
