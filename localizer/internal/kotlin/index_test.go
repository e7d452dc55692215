package kotlin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm/jvmtest"
)

func index(t testing.TB, files map[string]string) *jvm.Index {
	t.Helper()
	return jvmtest.Load(t, jvmtest.Write(t, t.TempDir(), files), nil, java.Language, Language)
}

func labels(elements []*code.Element) string {
	var all []string
	for _, e := range elements {
		all = append(all, fmt.Sprint(e, ":", e.StartLine, "-", e.EndLine))
	}
	return strings.Join(all, " ")
}

var declarations = []struct{ name, text, want string }{
	{"functions", "fun f(a: Int, vararg b: List<String>?) {}\nsuspend fun <T : Any> Map<T, Int>.g(h: (T) -> Int = { 1 }) =\n  2\n", "AKt.f(Int, List?...):1-1 AKt.g(Map, Function):2-3"},
	{"one line", "class A { fun f() {}; fun g() = 1 }", "A.f():1-1 A.g():1-1"},
	{"objects", "object A {\n init {}\n class B {\n companion object { fun f() {} }\n } }", "A.<clinit>:2-2 B.f():4-4"},
	{"a file's name", "@file:JvmName(\"Text\")\npackage p\nimport a.*\nval x = 1", "Text.x:4-4"},
	{"accessors", "class A {\n var x = 1\n  private set\n val isOn: Boolean\n  get() = true\n var y = 2\n  set(v) {}\n val z: Int inline get() = get(1)\n val w by lazy { 1 }\n}",
		"A.x:2-2 A.isOn():4-5 A.y:6-6 A.setY(value):7-7 A.getZ():8-8 A.w:9-9"},
	{"constructors", "class A(val a: Int)\nclass B\n@Inject constructor(a: Int = 1) {\n constructor(s: String) : this()\n}\nclass C : B(2)", "B.B(Int):2-3 B.B(String):4-4 C.C():6-6"},
	{"default values with no body", "interface A {\n fun f(a: Int = 1)\n fun g()\n}", "A.f(Int):2-2"},
	{"enums", "enum class A(n: Int) {\n X(1),\n @B Y(2) { override fun f() {} };\n open fun f() {}\n}", "A.X:2-2 A.Y:3-3 A.Y.f():3-3 A.f():4-4"},
	{"locals", "fun f() {\n fun g(a: Int) =\n  a\n   .inc()\n val h = fun() = A::class\n class L { fun i() {} }\n run(object : Job { override fun j() {} })\n}",
		"AKt.f():1-8 AKt.g(Int):2-4 L.i():6-6 AKt.<anonymous Job>.j():7-7"},
	{"backticks", "class A {\n @Test\n fun `it's (so)`() {}\n}", "A.it's (so)():2-3"},
	{"comments and strings", "/* a /* b */ fun no() {} */\nval s = \"${ \"}\" + '\"' } fun no() {\"\nval r = \"\"\"{\\\"\"\"\"\nfun f() {}", "AKt.s:2-2 AKt.r:3-3 AKt.f():4-4"},
	{"fun interface", "fun interface A {\n fun f()\n fun g() {}\n}", "A.g():3-3"},
	{"an open range", "fun f(r: IntRange = 0..<2) = 1..<3\nfun g() {}", "AKt.f(IntRange):1-1 AKt.g():2-2"},
	{"a guard", "fun f(a: Any) = when (a) { is Int if a > 0 -> 1; else -> 2 }\nfun g() {}", "AKt.f(Any):1-1 AKt.g():2-2"},
	{"context parameters", "fun e() = 1\ncontext(log: Log)\nfun f(a: Int) {}\nfun g() {}", "AKt.e():1-1 AKt.f(Int):2-3 AKt.g():4-4"},
	{"several dollars", "fun f() = $$\"${ $${1}\"\nfun g() {}", "AKt.f():1-1 AKt.g():2-2"},
	{"a nested receiver", "fun f(a: B.C.() -> Unit, b: Int) {}", "AKt.f(Function, Int):1-1"},
	{"modifiers as names", "val a = value\nval b = c.open\nfun f() { data = 1 }", "AKt.a:1-1 AKt.b:2-2 AKt.f():3-3"},
}

func TestDeclarations(t *testing.T) {
	for _, c := range declarations {
		t.Run(c.name, func(t *testing.T) {
			x := index(t, map[string]string{"a.kt": c.text})
			f, _ := x.File("a.kt")
			jvmtest.Same(t, labels(f.Elements), c.want)
			jvmtest.Same(t, x.Warnings("a.kt"), nil)
		})
	}
}

func TestDocsAndSpellings(t *testing.T) {
	const clean = "/** Of A. */\nclass A {\n  /** Café. */\n  @B\n  fun é() = 1\n}\n"
	for _, text := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n")} {
		x := index(t, map[string]string{"A.kt": text})
		e := x.Files()[0].Elements[0]
		jvmtest.Same(t, []string{x.ClassDoc(e.Class), x.Doc(e), x.Code(e)}, []string{"Of A.", "Café.", "  @B\n  fun é() = 1"})
		jvmtest.Same(t, []int{e.Line, e.Column, e.EndColumn}, []int{5, 6, 8})
	}
}

func TestHashes(t *testing.T) {
	const text = "const val N = 1\nfun f(): Int = N + 2"
	x := index(t, nil)
	old, _ := x.Parse("A.kt", []byte(text))
	for _, c := range []struct {
		from, to      string
		shell, digest bool
	}{{"N + 2", "N /* c */ +\n2", false, false}, {"N + 2", "N + 3", false, true}, {"= 1", "= 2", true, false}, {"Int", "Long", true, true}} {
		f, _ := x.Parse("A.kt", []byte(strings.Replace(text, c.from, c.to, 1)))
		jvmtest.Same(t, []bool{f.ShellHash != old.ShellHash, f.Elements[1].Digest != old.Elements[1].Digest}, []bool{c.shell, c.digest})
	}
}

func TestProblems(t *testing.T) {
	for body, warning := range map[string]string{
		"if (a) {": "A.kt:3: syntax error", "f(1": "A.kt:3: syntax error", "f(\"open, 1)": "A.kt:3: syntax error",
		strings.Repeat("(", 600) + strings.Repeat(")", 600): "nest more than 500",
	} {
		x := index(t, map[string]string{"A.kt": "class A {\n  fun f() {\n    " + body + "\n  }\n  fun g() {}\n}\n"})
		f, kept := x.File("A.kt")
		if got := strings.Join(x.Warnings(), ""); !strings.Contains(got, warning) || kept && len(f.Elements) != 2 {
			t.Errorf("%.20q: warnings %q, elements %s", body, got, labels(f.Elements))
		}
	}
}

var mixed = map[string]string{
	"src/main/kotlin/p/Shapes.kt": `package p
		interface Shape { fun area(): Int; val name: String }
		class Square(val side: Int = 1) : Shape {
			override fun area() = twice(side)
			override val name get() = "square"
			operator fun plus(other: Square) = this
			var scale = 1
				set(value) {}
			companion object { @JvmStatic fun unit() = Square() }
		}
		object Store { fun all(): List<Circle> = TODO() }
		fun twice(n: Int, by: Int = 2) = n
		@JvmName("describe") fun Shape.text() = "${area()}"
		infix fun Circle.near(other: Circle) = true
		fun String.text() = this`,
	"src/main/java/p/Circle.java": `package p;
		public class Circle implements Shape { public int area() { return ShapesKt.twice(1, 2); } public String getName() { return ""; } int getRadius() { return 1; } }`,
	"src/test/java/p/Base.java": `package p;
		abstract class Base {
			@Test void inherited() { ShapesKt.describe(Square.unit()); }
			@Test void object() { Store.INSTANCE.all(); }
		}`,
	"src/test/kotlin/p/T.kt": `package p
		class T : Base() {
			@Test fun ` + "`calls Java`" + `() { Circle().area() }
			@Test fun ` + "`calls Java (its getter)`" + `() { Store.all().forEach { it.radius } }
			@ParameterizedTest fun ` + "`has rows`" + `(c: Circle) { c near c }
			@Test internal fun operators(s: Square) { (s + s).scale = 2 }
			@Test fun dispatch() { val s: Shape = Circle(); s.name }
			@Test fun local() { fun help() = "".text(); help() }
			@Test fun reference() { listOf(1).map(::twice) }
		}
		class U { @Test fun f() {}
			companion object { @JvmStatic @BeforeAll fun start() { Store.all() } } }`,
	"src/test/kotlin/p/S.kt": `package p
		import io.kotest.core.spec.style.FunSpec
		class S : FunSpec({
			val square = Square(2)
			context("a square") {
				test("has an area").config(invocations = 2) { square.area() }
			}
		})`,
}

func TestTestsAndTheirCalls(t *testing.T) {
	x := index(t, mixed)
	for _, c := range [][3]string{
		{"p.T", "calls Java()", "Circle.area() ShapesKt.twice(Int, Int)"},
		{"p.T", "calls Java (its getter)", "Store.all() Circle.getRadius()"},
		{"p.T", "has rows(Circle)[2]", "ShapesKt.near(Circle, Circle)"},
		{"p.T", "operators$shop_test", "Square.plus(Square) Square.setScale(value)"},
		{"p.T", "dispatch", "Circle.getName()"},
		{"p.T", "local", "T.help() ShapesKt.text(String)"},
		{"p.T", "reference", "ShapesKt.twice(Int, Int)"},
		{"p.T", "inherited", "Square.unit() ShapesKt.text(Shape) Square.Square(Int) Square.area() Square.scale ShapesKt.twice(Int, Int)"},
		{"p.T", "object", "Store.all()"},
		{"p.U", "f", "Store.all()"},
		{"p.S", "has an area", "Square.area() Square.Square(Int) ShapesKt.twice(Int, Int) Square.scale"},
	} {
		class, test := x.Test(c[0], c[1], "")
		if test == nil {
			t.Errorf("%s was not found", c[1])
			continue
		}
		var got []string
		for _, r := range x.Reach(class, test) {
			got = append(got, r.Element.String())
		}
		jvmtest.Same(t, c[1]+": "+strings.Join(got, " "), c[1]+": "+c[2])
	}
}

func TestMeasure(t *testing.T) {
	x := index(t, map[string]string{"A.kt": `fun f(a: Int?) = a ?: g("${a}")
		fun g(a: String): Int { if (a == "" && a in b) throw Error(); fun h() = g(a); b.forEach { f(1) }; return 1 }`})
	var got []code.Body
	for _, e := range x.Files()[0].Elements {
		body := x.Measure(e)
		body.Text = ""
		got = append(got, body)
	}
	jvmtest.Same(t, got, []code.Body{{Branches: 1, Calls: 1, Statements: 1}, {Branches: 2, Calls: 3, Statements: 4}, {Calls: 1, Statements: 1}})
}

func FuzzParse(f *testing.F) {
	for _, c := range declarations {
		f.Add(c.text)
	}
	for name, text := range mixed {
		if strings.HasSuffix(name, ".kt") {
			f.Add(text)
		}
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		x := jvmtest.Load(t, jvmtest.Write(t, root, map[string]string{"A.kt": text}), nil, Language)
		file, _ := x.File("A.kt")
		for _, e := range slices.Concat(file.Elements, file.Declarations) {
			x.Reach(e.Class, e)
			x.Measure(e)
			x.TokenLines(e)
			x.Resolve(code.Symbol{Class: e.Class.Name + "$1", Name: "invoke"}, e.Line)
			if x.Code(e) == "" || e.HasBody() && x.Lookup(e.Key()) != e {
				t.Errorf("%v has no code, or its key does not lead to it", e)
			}
		}
	})
}
