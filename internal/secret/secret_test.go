package secret

import (
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	// Made of parts, so that no scanner takes this file for a leak.
	filler := strings.Repeat("A1", 12)
	for text, want := range map[string]string{
		"DB_PASSWORD=hunter2 next":                                    "DB_PASSWORD=[masked] next",
		`{"client_secret": "a b c", "user": "ann"}`:                   `{"client_secret": "[masked]", "user": "ann"}`,
		"<password>hunter2</password>":                                "<password>[masked]</password>",
		"jdbc:postgresql://ann:hunter2@db:5432/x":                     "jdbc:postgresql://ann:[masked]@db:5432/x",
		"Authorization: Basic YTpi\nAccept: */*":                      "Authorization: [masked]\nAccept: */*",
		"token=" + filler:                                             "token=[masked]",
		"using sk-" + filler + " and ghp_" + filler:                   "using [masked] and [masked]",
		"AKIA" + filler[:16] + " eyJ" + filler + "." + filler + ".x":  "[masked] [masked]",
		"-----BEGIN PRIVATE" + " KEY-----\n" + filler + "\n" + filler: "[masked]",
		"Unexpected token: EOF, key=name, task-runner-for-everything": "",
		"expected: <840> but was: <1050> at http://localhost:80/a@b":  "",
	} {
		if want == "" {
			want = text
		}
		if got := Mask(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSourceKeepsItsExpressions(t *testing.T) {
	const source = `password = read(); fail("bad password: " + password + "!"); setApiKey("abc");`
	if got, want := MaskTokens(source), strings.Replace(source, "abc", Masked, 1); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestARulerIsNoLineOfAKey(t *testing.T) {
	ruler, key := strings.Repeat("/", 80), strings.Repeat("aB3/", 16)
	if got, want := MaskSetting(ruler+"\n  "+key), ruler+"\n  "+Masked; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
