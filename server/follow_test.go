package server

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"
	"pgregory.net/rapid"
)

// follow describes where discounted is in now.
func follow(now string) string {
	text := newText(now)
	s, ok := align(newText(pricingSource), text).suspect(method("discounted", 2, 5, 3))
	changed := s.changed
	if !ok {
		return "gone"
	}
	return fmt.Sprintf("%s %d-%d %v changed=%t", text.line(s.Line - 1)[s.Column-1:s.EndColumn-1], s.Line, s.EndLine, s.SuspectLines, changed)
}

func TestFollow(t *testing.T) {
	whole := strings.Join(strings.SplitAfter(pricingSource, "\n")[1:5], "")
	for name, c := range map[string]struct {
		replace []string
		want    string
	}{
		"untouched":           {nil, "discounted 2-5 [3] changed=false"},
		"CRLF":                {[]string{"\n", "\r\n"}, "discounted 2-5 [3] changed=false"},
		"indented again":      {[]string{"    ", "\t"}, "discounted 2-5 [3] changed=false"},
		"blank line inside":   {[]string{"percent) {\n", "percent) {\n\n"}, "discounted 2-6 [4] changed=false"},
		"method added above":  {[]string{"Pricing {\n", "Pricing {\n    void a() {\n    }\n"}, "discounted 4-7 [5] changed=false"},
		"method added below":  {[]string{"discount;\n", "discount;\n    }\n    void a() {\n"}, "discounted 2-5 [3] changed=false"},
		"overload added":      {[]string{"Pricing {\n", "Pricing {\n    int discounted(int amount) {\n    }\n"}, "discounted 4-7 [5] changed=false"},
		"moved to the end":    {[]string{whole, "", "    }\n}\n", "    }\n" + whole + "}\n"}, "discounted 10-13 [11] changed=false"},
		"suspect line fixed":  {[]string{"(percent / 100)", "percent / 100"}, "discounted 2-5 [3] changed=true"},
		"suspect line erased": {[]string{"        int discount = amount * (percent / 100);\n", ""}, "discounted 2-4 [] changed=true"},
		"block added":         {[]string{"percent) {\n", "percent) {\n        if (a) {\n        }\n"}, "discounted 2-7 [5] changed=true"},
		"modifier added":      {[]string{"int discounted(", "static long discounted("}, "discounted 2-5 [3] changed=true"},
		"annotated, renamed":  {[]string{"    int discounted(", "    @Pure\n    int reduced("}, "reduced 3-6 [4] changed=true"},
		"half-typed name":     {[]string{"int discounted(", "int discountedP("}, "discountedP 2-5 [3] changed=true"},
		"deleted":             {[]string{whole, ""}, "gone"},
		"replaced by a field": {[]string{whole, "    long x;\n"}, "gone"},
		"file emptied":        {[]string{pricingSource, ""}, "gone"},
	} {
		equal(t, name, follow(strings.NewReplacer(c.replace...).Replace(pricingSource)), c.want)
	}
}

func TestFollowFindsAnUntouchedMethodAmongAnyEdits(t *testing.T) {
	lines := strings.Split(pricingSource, "\n")
	// Its body and its brace may turn up anywhere, but not its declaration.
	others := rapid.SliceOfN(rapid.SampledFrom(slices.Concat(lines[:1], lines[2:])), 0, 200)
	property(t, func(t *rapid.T) {
		above, below := others.Draw(t, "above"), others.Draw(t, "below")
		n := len(above)
		want := fmt.Sprintf("discounted %d-%d [%d] changed=false", n+1, n+4, n+2)
		if got := follow(strings.Join(slices.Concat(above, lines[1:5], below), "\n")); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

// BenchmarkKeystroke is the work between typing in a suspect's file of 10,000 lines and having a view.
func BenchmarkKeystroke(b *testing.B) {
	source := pricingSource + strings.Repeat("        total += price(items.get(index), coupon);\n", 10000)
	f := &folder{uri: uri.File(b.TempDir()), answer: &answer{result: *shopResult()}}
	f.answer.result.Sources[pricing] = source
	s := &server{folders: []*folder{f}, documents: map[string]*document{}}
	u := uri.File(filepath.Join(f.uri.FsPath(), pricing))
	for b.Loop() {
		s.edit(u, func(*text) *text { return newText("// typed\n" + source) })
		if line := s.views()[0].Faults[0].Suspects[0].Line; line != 3 {
			b.Fatalf("the mark is on line %d", line)
		}
	}
}

func TestFollowStaysInsideAnyText(t *testing.T) {
	property(t, func(t *rapid.T) {
		now := pricingSource
		for range rapid.IntRange(1, 5).Draw(t, "edits") {
			from := rapid.IntRange(0, len(now)).Draw(t, "from")
			to := rapid.IntRange(from, min(from+40, len(now))).Draw(t, "to")
			now = now[:from] + drawText(t, "typed") + now[to:]
		}
		text := newText(now)
		for _, before := range shopResult().Faults[0].Suspects {
			s, ok := align(newText(pricingSource), text).suspect(before)
			if ok && (s.Line < 1 || s.EndLine < s.Line || s.EndLine > text.lineCount() || s.Column < 1 || s.EndColumn < s.Column ||
				s.EndColumn > len(text.line(s.Line-1))+1 || slices.ContainsFunc(s.SuspectLines, func(n int) bool { return n < s.Line || n > s.EndLine })) {
				t.Fatalf("%+v is outside\n%s", s, now)
			}
		}
	})
}
