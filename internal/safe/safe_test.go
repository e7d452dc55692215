package safe

import "testing"

func TestEscaping(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{Text("a\x1b[2Jb\r\n\tc\rd\u009b\u202e"), `a\x1b[2Jb` + "\n\t" + `c\rd\u009b\u202e`},
		{Line("  one\n\n\ttwo  three ", 0), "one two  three"},
		{Line("ééééé", 4), "ééé…"},
		{Code("a `b` c"), "``a `b` c``"},
		{Code("`a\nb"), "`` `a b ``"},
		{Code(" "), ""},
		{Block("java", "a\n```\n# b\n"), "````java\na\n```\n# b\n````"},
		{Markdown("Divides 20 by 100, so: nothing is taken off."), "Divides 20 by 100, so: nothing is taken off."},
		{Markdown("see ![x](http://h/i.png) <b>now</b> please"), "see `![x](http://h/i.png) <b>now</b>` please"},
		{Markdown("[run it](command:x)"), "`[run it](command:x)`"},
		{Markdown("at https://h.example or www.h.example"), "at `https://h.example` or `www.h.example`"},
		{Markdown("a\n# b\n\n`c"), "a `#` b `` `c ``"},
		{Markdown("1. first"), "`1.` first"},
		{Markdown("---"), "`---`"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestQuotedCodeIsOneSpan(t *testing.T) {
	for text, want := range map[string]string{
		`to "if (a || b < 1) {" passes`: "to `\"if (a || b < 1) {\"` passes",
		`"one" * "plain words" <`:       "\"one\" `*` \"plain words\" `<`",
		`"never closed *`:               "\"never closed `*`",
	} {
		if got := Markdown(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
