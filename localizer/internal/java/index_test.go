package java

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm/jvmtest"
)

func load(t testing.TB, root string, previous *jvm.Index) *jvm.Index {
	t.Helper()
	return jvmtest.Load(t, root, previous, Language)
}

func signatures(methods []*code.Element) string {
	var all []string
	for _, m := range methods {
		all = append(all, m.Signature())
	}
	return strings.Join(all, " ")
}

func TestLayout(t *testing.T) {
	cases := []struct{ path, text, want string }{
		{"src/main/java/a/BloodTest.java", "package a; class BloodTest {}", "production"},
		{"src/main/java/a/test/A.java", "package a.test; class A {}", "production"},
		{"src/main/java/build/A.java", "package build; class A {}", "production"},
		{"src/target/A.java", "package target; class A {}", "production"},
		{"my módulo/src/main/java/A.java", "class A {}", "production"},
		{"x/build/src/main/java/A.java", "class A {}", "production"},
		{"src/test/java/a/Helper.java", "package a; class Helper {}", "test"},
		{"src/testFixtures/java/A.java", "class A {}", "test"},
		{"src/integrationTest/java/A.java", "class A {}", "test"},
		{"test/unit/a/A.java", "package a; class A {}", "test"},
		{"flat/Check.java", "import org.junit.Test; class Check {}", "test"},
		{"target/generated-sources/a/G.java", "package a; class G {}", "left out"},
		{"y/build/generated/java/main/G.java", "class G {}", "left out"},
	}
	root := filepath.Join(t.TempDir(), "test")
	for _, c := range cases {
		jvmtest.Write(t, root, map[string]string{c.path: c.text})
	}
	x := load(t, root, nil)
	for _, c := range cases {
		got := "production"
		if f, ok := x.File(c.path); !ok {
			got = "left out"
		} else if f.Test {
			got = "test"
		}
		jvmtest.Same(t, c.path+": "+got, c.path+": "+c.want)
	}
}

func TestSpellingsGiveOneResult(t *testing.T) {
	const clean = "class A {\n  /** Café.\n   * Two. */\n  int é() {\n    return 1;\n  }\n}\n"
	want, _ := load(t, t.TempDir(), nil).Parse("A.java", []byte(clean))
	for _, text := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "é", "\xe9")} {
		x := load(t, jvmtest.Write(t, t.TempDir(), map[string]string{"A.java": text}), nil)
		m := x.Lookup(want.Elements[0].Key())
		jvmtest.Same(t, m, want.Elements[0])
		jvmtest.Same(t, []string{x.Text("A.java"), x.Doc(m), x.Code(m)}, []string{clean, "Café.\nTwo.", "  int é() {\n    return 1;\n  }"})
	}
}

func TestHashes(t *testing.T) {
	const text = "class A { static final int N = 1; int f() { return N + 2; } }"
	old, _ := load(t, t.TempDir(), nil).Parse("A.java", []byte(text))
	for _, c := range []struct {
		from, to      string
		shell, digest bool
	}{{"N + 2", "N /* c */\n+2", false, false}, {"N + 2", "N + 3", false, true}, {"= 1", "= 2", true, false}, {"int f", "long f", true, true}} {
		f, _ := load(t, t.TempDir(), nil).Parse("A.java", []byte(strings.Replace(text, c.from, c.to, 1)))
		jvmtest.Same(t, []bool{f.ShellHash != old.ShellHash, f.Elements[1].Digest != old.Elements[1].Digest}, []bool{c.shell, c.digest})
	}
}

func TestProblems(t *testing.T) {
	body := func(code string) string {
		return "class A {\n  A(Object o) {\n    " + code + "\n  }\n  void g() {\n  }\n}\n"
	}
	const both = "A(Object) g()"
	for _, c := range []struct{ text, warning, methods string }{
		{body("int a = ;"), "A.java:3: syntax error", both},
		{body("if (o == null) {"), "A.java:5: syntax error", both},
		{body("f(\"open, 1;"), "syntax error", both},
		{body("\x00"), "", both},
		{"import module java.base;\n" + body("int a = 1; super();"), "", both},
		{body("switch (o) { case B _, C _ -> {} case X.R(final int a, X.S(_)) -> {} case null, default -> {} }"), "", both},
		{"@F(with = {1}, to = 2, open = 3, record = 4, module = 5, when = 6) " + body("@F(with = {1}) int with = 1;"), "", both},
		{"int n = 1;\nvoid main() {}", "", "n main()"},
		{body(strings.Repeat("{", 600) + strings.Repeat("}", 600)), "nest more than 500", ""},
		{strings.Repeat(" ", 5<<20+1), "larger than 5 MB", ""},
	} {
		x := load(t, jvmtest.Write(t, t.TempDir(), map[string]string{"A.java": c.text, "B.java": "class B {}"}), nil)
		f, _ := x.File("A.java")
		jvmtest.Same(t, signatures(f.Elements), c.methods)
		warnings := strings.Join(x.Warnings("A.java", "A.java"), "")
		if _, ok := x.File("B.java"); !ok || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%.90q: warnings %q, B.java indexed: %v", c.text, warnings, ok)
		}
	}
}

func TestReloadLinksAndModules(t *testing.T) {
	const a, b = "a/src/main/java/X.java", "b/src/main/java/X.java"
	root := jvmtest.Write(t, t.TempDir(), map[string]string{a: "class X { void f() {} }", b: "class X { void f() {} }"})
	outside := jvmtest.Write(t, t.TempDir(), map[string]string{"O.java": "class O {}"})
	for link, target := range map[string]string{"a/loop": root, "self": "self", "0": "b", "up": "..", "shared": outside} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip(err)
		}
	}
	x := load(t, root, nil)
	jvmtest.Same(t, len(x.Files()), 3)
	inB := jvmtest.Resolve(x, code.Symbol{Class: "X", Name: "f", Near: filepath.Join(root, "b/target/classes")}, 1)
	jvmtest.Same(t, inB.Class.Path, b)
	x = load(t, jvmtest.Write(t, root, map[string]string{a: "class X { void g() {} }"}), x)
	jvmtest.Same(t, x.Lookup(inB.Key()) == inB, true)
	jvmtest.Same(t, signatures(x.Files()[0].Elements), "g()")
}

var calls = map[string]string{
	"src/main/java/p/All.java": `package p; import java.util.*;
		interface Shape { int area(); }
		class Square implements Shape { public int area() { return 1; } }
		class Circle implements Shape { public int area() { return 2; } }
		class Box<T> { T get() { return null; } }
		class Util { static Shape make() { return new Circle(); } static List<Square> all() { return null; }
			static void f(int a) {} static void f(String a) {} static void f(Object... a) {} static void warm() {} }`,
	"src/test/java/p/T.java": `package p; import static p.Util.*;
		abstract class Base { @BeforeEach void before() { warm(); } @Test void inherited() {} }
		abstract class Middle extends Base {}
		class T extends Middle {
			@Test void factory() { make().area(); }
			@Test void overloads() { f("a" + 1); f(1, 2); }
			@Test void generics(Box<Square> box) { box.get().area(); }
			@Test void lambda() { all().stream().map(s -> s.area()); }
			@Test void reference() { run(Square::area); }
			@Test @DisplayName("is shown") void shown() {}
			@ParameterizedTest void many(int a, int b) {}
			@ParameterizedTest(name = "case {0}") void named(int a) {}
			@Nested class In { @Test void inner() {} }
		}`,
}

func TestTest(t *testing.T) {
	x := load(t, jvmtest.Write(t, t.TempDir(), calls), nil)
	for _, c := range [][3]string{
		{"p.T", "inherited()", "Base.inherited()"}, {"T", "is shown", "T.shown()"}, {"p.T(H2)", "many(int, int)[2]", "T.many(int, int)"},
		{"p.T", "[1] 1, 2", "T.many(int, int)"}, {"p.T", "case 7", "T.named(int)"}, {"In", "inner", "In.inner()"},
		{"p.T", "inner", "In.inner()"}, {"p.T", "initializationError", "<nil>"}, {"q.Gone", "factory", "<nil>"},
	} {
		_, m := x.Test(c[0], c[1], "")
		jvmtest.Same(t, fmt.Sprint(m), c[2])
	}
}

func TestReach(t *testing.T) {
	x := load(t, jvmtest.Write(t, t.TempDir(), calls), nil)
	for name, want := range map[string]string{
		"factory": "Util.make() Circle.area() ", "overloads": "Util.f(String) Util.f(Object...) ", "generics": "Box.get() Square.area() ",
		"lambda": "Util.all() Square.area() ", "reference": "Square.area() ", "inner": "", "initializationError": "",
	} {
		var got []string
		for _, r := range x.Reach(x.Test("p.T", name, "")) {
			got = append(got, r.Element.String())
		}
		jvmtest.Same(t, strings.Join(got, " "), want+"Util.warm()")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("class A extends B { A() { new A() {}.f(); } } class B extends A { enum E { X, Y(1) {} } }")
	for _, text := range calls {
		f.Add(text)
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		x := load(t, jvmtest.Write(t, root, map[string]string{"A.java": text}), nil)
		file, _ := x.File("A.java")
		for _, m := range file.Elements {
			x.Reach(m.Class, m)
			x.Measure(m)
			if x.Code(m) == "" || x.Lookup(m.Key()) != m {
				t.Errorf("%v has no code, or its key does not lead to it", m)
			}
		}
	})
}

func TestMeasure(t *testing.T) {
	x := load(t, jvmtest.Write(t, t.TempDir(), map[string]string{"A.java": `class A {
  A() { this(f(1)); }
  A(int a) {}
  int f(int a) { if (a > 0) throw new Error(); Runnable r = () -> { f(a); }; return a; }
  Object g() { return new Object() { public String toString() { return String.valueOf(f(1)); } }; }
}`}), nil)
	var got []code.Body
	for _, m := range x.Methods(x.Files()[0].Classes[0]) {
		body := x.Measure(m)
		jvmtest.Same(t, body.Text, x.Code(m))
		body.Text = ""
		got = append(got, body)
	}
	jvmtest.Same(t, got, []code.Body{{Calls: 2, Statements: 1}, {}, {Branches: 1, Calls: 2, Statements: 4}, {Calls: 1, Statements: 1}})
}

func TestSourceThatIsTestData(t *testing.T) {
	x := load(t, jvmtest.Write(t, t.TempDir(), map[string]string{
		"src/test/resources-broken/Input.java": "class Input { void (",
		"src/test/resources/Integer.java":      "package java.lang; class Integer {}",
		"src/test/java/resources/A.java":       "package resources; class A { int a = ; }",
	}), nil)
	jvmtest.Same(t, x.Warnings("src/test/resources-broken/Input.java"), []string{"src/test/java/resources/A.java:1: syntax error; methods near it may be missed until it is fixed"})
	if classes := x.TopLevelClasses(); slices.Contains(classes, "java.lang.Integer") || !slices.Contains(classes, "resources.A") {
		t.Errorf("the classes to trace are %q", classes)
	}
}
