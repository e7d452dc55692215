package java

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm/jvmtest"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

func TestVariantsMendSlips(t *testing.T) {
	for slip, mended := range map[string]string{
		"return a < b ? 1 : 0;":                           "return a <= b ? 1 : 0;",
		"return a - b;":                                   "return b - a;",
		"a -= 2; return a;":                               "a += 2; return a;",
		"return a--;":                                     "return a++;",
		"return a + b * 3;":                               "return (a + b) * 3;",
		"return 9;":                                       "return 10;",
		"if (ok()) return a; return b;":                   "if (!ok()) return a; return b;",
		"if (!ok()) return a; return b;":                  "if (ok()) return a; return b;",
		"return s.charAt(a);":                             "return s.charAt(a - 1);",
		"return a * a;":                                   "return a * b;",
		"return this.width;":                              "return this.height;",
		"return low(a);":                                  "return high(a);",
		"return Math.min(a, b);":                          "return Math.max(a, b);",
		"return Integer.compare(a, b);":                   "return Integer.compare(b, a);",
		"if (s.isEmpty()) a++; return a;":                 "if (s == null || s.isEmpty()) a++; return a;",
		"return s.length();":                              "if (s == null) return 0;\nreturn s.length();",
		`return s == "x" ? a : b;`:                        `return s.equals("x") ? a : b;`,
		"return Stream.of(a).filter(n -> n > b).count();": "return Stream.of(a).filter(n -> n >= b).count();",
	} {
		const before = "class A {\nint width, height;\nboolean ok() { return true; }\nint low(int n) { return n; }\nint high(int n) { return n; }\nint f(int a, int b, String s) {\n"
		x := load(t, jvmtest.Write(t, t.TempDir(), map[string]string{"A.java": before + slip + "\n}}"}), nil)
		elements := x.Files()[0].Elements
		if !slices.ContainsFunc(x.Variants(elements[len(elements)-1]), func(v code.Variant) bool {
			return strings.TrimPrefix(code.Change{v.Hunk}.Apply("A.java", x.Text("A.java")), before) == mended+"\n}}"
		}) {
			t.Errorf("no variant of %q is %q", slip, mended)
		}
	}
}
