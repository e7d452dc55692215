package kotlin

import (
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm/jvmtest"
)

func library(t testing.TB) string {
	folder := os.Getenv("AGENTFL_TEST_LIBRARY")
	if folder == "" {
		t.Skip("set AGENTFL_TEST_LIBRARY as docs/kotlin.md says")
	}
	return folder
}

// isNamedAfter tells, by the compiler's names alone, whether a method can have come from an element.
func isNamedAfter(m code.Symbol, e *code.Element, text string) bool {
	if top, _, _ := strings.Cut(e.Class.Name, "$"); !strings.HasPrefix(m.Class+"$", top+"$") {
		return false
	}
	simple := strings.NewReplacer("_", "", "-", "$")
	names, name := "$"+strings.ToLower(simple.Replace(m.Class+"$"+m.Name))+"$", strings.ToLower(simple.Replace(e.Name))
	if e.Kind != code.KindMethod {
		// The lambdas of a constructor or an initializer may have only numbers.
		return strings.ContainsAny(m.Name, "<$") || strings.HasPrefix(m.Name, "constructor-") || strings.Count(m.Class, "$") > strings.Count(e.Class.Name, "$")
	}
	property := strings.TrimPrefix(strings.TrimPrefix(name, "get"), "set")
	return strings.Contains(names, "$"+name+"$") || strings.Contains(names, "$"+property+"$") || strings.Contains(text, `JvmName("`)
}

var holdsCode = regexp.MustCompile(`\b(fun|init|return|if|when|throw)\b|\b[gs]et\(.*\)`)

// isCompilers tells, by the text of its line, an entry of a method that has no source: it lies on the
// declaration of a class or of a property.
func isCompilers(m code.Symbol, line string) bool {
	if strings.Contains(m.Name, "lambda") || strings.HasPrefix(m.Name, "invoke") && strings.Contains(m.Class, "$") {
		return false
	}
	return !holdsCode.MatchString(line) && declares.MatchString(line)
}

var declares = regexp.MustCompile(`\b(class|object|interface|val|var|constructor|set)\b|^\s*(@|[)}]|\w+: |$)`)

// isMarker tells a line that the compiler adds for debuggers, in a file that does not exist.
func isMarker(m code.Symbol, line int) bool {
	from, _ := new(compiledFile).lineMap("", m).origins.at(line)
	return from.file == "fake.kt"
}

// TestResolveOnALibrary takes a folder that holds a library's sources and classes, unpacked.
func TestResolveOnALibrary(t *testing.T) {
	folder := library(t)
	x := jvmtest.Load(t, folder, nil, Language)
	jvmtest.Same(t, x.Warnings(), nil)
	lines := map[string][]string{}
	for _, f := range x.Files() {
		for _, c := range f.Classes {
			lines[c.Name+" "+path.Base(f.Path)] = strings.Split(x.Text(f.Path), "\n")
		}
		checkFunctions(t, x, f)
	}
	methods, twins := jvmtest.Disassemble(t, folder), map[string]bool{}
	for _, m := range methods {
		twins[m.Class+"."+m.Name] = true
	}
	var all, right, compilers, foreign, inlined int
	for _, m := range methods {
		m.Origin = folder
		top, _, _ := strings.Cut(m.Class, "$")
		text := lines[top+" "+m.SourceFile]
		if m.Synthetic || strings.HasSuffix(m.SourceFile, ".java") {
			continue
		}
		for _, line := range m.Lines {
			all++
			places, source := x.Resolve(m.Symbol, line), ""
			if 0 < line && line <= len(text) {
				source = text[line-1]
			}
			isCopy := strings.Contains(m.Class, "$$inlined$")
			switch {
			case places == nil && (line == 0 || isMarker(m.Symbol, line)):
				compilers++
			case places == nil && isCopy:
				foreign++
			case places == nil && (m.SourceFile == "" || source != "" && isCompilers(m.Symbol, source) || len(m.Lines) <= 2 && twins[m.Class+"$Companion."+m.Name] || line == 1):
				compilers++
			case places == nil:
				t.Logf("no place: %s.%s:%d %s", m.Class, m.Name, line, source)
			case isCopy || isNamedAfter(m.Symbol, places[len(places)-1].Element, x.Code(places[len(places)-1].Element)):
				if right++; places[0].Line != line {
					inlined++
				}
			default:
				t.Logf("wrong place: %s.%s:%d gave %v", m.Class, m.Name, line, places[len(places)-1].Element)
			}
		}
	}
	share := float64(right) / float64(all-compilers-foreign)
	t.Logf("%d entries: %d made by the compiler, %d copied from other libraries; of the rest %d are right (%.2f%%), %d of them inlined",
		all, compilers, foreign, right, 100*share, inlined)
	if !(share >= 0.99) {
		t.Fail()
	}
}

// checkFunctions finds each "fun" with a name in an element that starts there.
func checkFunctions(t *testing.T, x *jvm.Index, f code.File) {
	words, src, found := scan(x.Text(f.Path)), 0, 0
	for i := range words.List {
		if words.At(i) == "fun" && words.At(i+1) != "interface" && words.At(i+1) != "(" {
			src++
		}
	}
	for _, e := range append(f.Elements[:len(f.Elements):len(f.Elements)], f.Declarations...) {
		if e.Kind == code.KindMethod || e.Kind == code.KindBodiless {
			line := strings.Split(x.Code(e), "\n")[e.Line-e.StartLine]
			if unquote(line[e.Column:e.EndColumn]) == e.Name && !regexp.MustCompile(`\bva[lr] [^(]*$`).MatchString(line[:e.Column]) {
				found++
			}
		}
	}
	if found != src {
		t.Errorf("%s has %d functions, and %d were found", f.Path, src, found)
	}
}
