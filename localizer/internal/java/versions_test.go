package java

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm/jvmtest"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

func TestTheOriginPicksAVersion(t *testing.T) {
	const text = "package p;\nclass A {\n  void f() {}\n}"
	root := t.TempDir()
	x := load(t, jvmtest.Write(t, root, map[string]string{
		"a/src/main/java/p/A.java": text, "a/src/main/java11/p/A.java": text, "a/src/java17/java/p/A.java": text,
		"b-java8/src/main/java/p/A.java": text,
	}), nil)
	for origin, want := range map[string]string{
		"a/target/classes":                      "a/src/main/java",
		"a/target/classes/META-INF/versions/11": "a/src/main/java11",
		"a/target/a-11.jar":                     "a/src/main/java",
		"a/target/a.jar/META-INF/versions/17":   "a/src/java17/java",
		"a/build/classes/java/java17":           "a/src/java17/java",
		"a/target/classes-java9":                "a/src/java17/java a/src/main/java a/src/main/java11",
		"b-java8/target/classes":                "b-java8/src/main/java",
	} {
		from := filepath.Join(root, origin)
		e := jvmtest.Resolve(x, code.Symbol{Class: "p.A", Name: "f", Near: from, Origin: from}, 3)
		var got []string
		for _, version := range append([]*code.Element{e}, x.Twins(e, from)...) {
			got = append(got, filepath.ToSlash(filepath.Dir(filepath.Dir(version.Path))))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: want %s, got %s", origin, want, got)
		}
	}
}

func TestTheLineTellsWhoseBodyWasMoved(t *testing.T) {
	x := load(t, jvmtest.Write(t, t.TempDir(), map[string]string{"A.java": `
class A { void first() {}
  int size = 1;
  void f() {
  }
  enum Op { PLUS { void apply() {} } }
}`}), nil)
	for _, c := range []struct {
		class, name string
		line        int
		want        string
	}{
		{"A", "g_aroundBody0", 5, "A.f()"},
		{"A", "f$original$Xq3", 5, "A.f()"},
		{"A", "_orig_f", 5, "A.f()"},
		{"A", "$default$size", 3, "A.size"},
		{"A", "f_aroundBody1$advice", 5, ""},
		{"A", "f_aroundBody0", 0, ""},
		{"A", "access$0", 4, ""},
		{"A", "$deserializeLambda$", 2, ""},
		{"A", "getSize", 3, ""},
		{"A", "renamed", 5, ""},
		{"A$Op$1", "apply", 6, "Op.PLUS.apply()"},
	} {
		got := ""
		if e := jvmtest.Resolve(x, code.Symbol{Class: c.class, Name: c.name}, c.line); e != nil {
			got = e.String()
		}
		if got != c.want {
			t.Errorf("%s:%d: want %q, got %q", c.name, c.line, c.want, got)
		}
	}
}
