package java

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm/jvmtest"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

func printTree(n *syntax.Node, b *strings.Builder) {
	fmt.Fprintln(b, n.Kind, n.Field, n.Span, len(n.Kids))
	for _, kid := range n.Kids {
		printTree(kid, b)
	}
}

// sameOutline compares the outline with that of a whole parse, and returns the skipped bodies.
func sameOutline(t *testing.T, name, text string) (skipped []string) {
	t.Helper()
	words := scan(text)
	marks, bodies, err := words.survey()
	if err != nil {
		t.Fatal(err)
	}
	var got, want strings.Builder
	quick, err := parseOutline(words)
	if err != nil {
		t.Fatal(err)
	}
	whole, err := parseTolerantly(copier{outline: true, marks: marks}, words)
	if err != nil || whole.FirstError >= 0 {
		t.Fatalf("%s does not parse: %v", name, err)
	}
	printTree(quick.Root, &got)
	printTree(whole.Root, &want)
	if got.String() != want.String() {
		t.Errorf("skipping bodies changed the outline of %s", name)
	}
	for _, body := range bodies {
		skipped = append(skipped, text[words.List[body.open].Start:words.List[body.close].End])
	}
	return skipped
}

func TestOnlyPlainMethodBodiesAreSkipped(t *testing.T) {
	for members, want := range map[string]string{
		"void f() { a(); } int[] g() { b(); } List<List<X>> h() { c(); }":      "{ a(); } { b(); } { c(); }",
		"public A() throws a.B, C { if (a) { b(); } }":                         "{ if (a) { b(); } }",
		"void f() { new B() { void g() { a(); } }; }":                          "{ a(); }",
		"void f() { class B { int a; } } void g() { new B() {{ a(); }}; }":     "",
		"record R(int a) { static int b = 1; } record S<T>(T a) { static {} }": "",
		"enum E { X(1) { int a; }, @B Y(1) { int a; }, @b.B Z() { int a; } }":  "",
		"Object a = new b.B() { int a; }, b = new @B C() { int a; };":          "",
		"Object a = new <T> B() { int a; }, b = new B<T>() { int a; };":        "",
		"int a = b ? 1 : switch (c) { default -> 2; };":                        "",
	} {
		jvmtest.Same(t, strings.Join(sameOutline(t, members, "class A { "+members+" }"), " "), want)
	}
}

func TestSkippingBodiesKeepsTheJDKsOutlines(t *testing.T) {
	archive, err := zip.OpenReader(filepath.Join(testenv.Tool(t, "jdk-17"), "lib", "jvm", "lib", "src.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	skipped := 0
	for i, f := range archive.File {
		if i%100 != 0 || !strings.HasSuffix(f.Name, ".java") {
			continue
		}
		data, err := fs.ReadFile(archive, f.Name)
		if err != nil {
			t.Fatal(err)
		}
		skipped += len(sameOutline(t, f.Name, string(data)))
	}
	if skipped < 500 {
		t.Errorf("only %d bodies were skipped", skipped)
	}
}

func TestAnErrorInABodyIsFoundOnRequest(t *testing.T) {
	x := load(t, jvmtest.Write(t, t.TempDir(), map[string]string{"A.java": "class A {\n  void f() {\n    int a = ;\n  }\n  void g() {}\n}"}), nil)
	jvmtest.Same(t, signatures(x.Files()[0].Elements), "f() g()")
	jvmtest.Same(t, x.Warnings(), nil)
	jvmtest.Same(t, x.Warnings("A.java", "A.java", "Gone.java"), []string{"A.java:3: syntax error; methods near it may be missed until it is fixed"})
}
