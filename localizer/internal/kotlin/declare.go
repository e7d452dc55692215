package kotlin

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// declarer reads the declarations of one file.
type declarer struct {
	*jvm.Outline
	*tokens
	unit *jvm.Unit
	src  *jvm.Source
	// anonymous counts the objects with no name, by what their names start with.
	anonymous map[string]int
	// depth counts the elements around the code that is being read.
	depth int
}

func (d *declarer) file() {
	i := 0
	for d.At(i) == "@" && d.At(i+1) == "file" {
		_, i = d.annotation(i)
	}
	annotations := d.annotations(0, i)
	for ; d.At(i) == "package" || d.At(i) == "import" || d.At(i) == ";"; i++ {
		if d.At(i) != ";" {
			i = d.header(i)
		}
	}
	members := d.members(i, len(d.List))
	var top *jvm.Class
	if first := slices.IndexFunc(members, func(m declaration) bool { return slices.Contains([]string{"fun", "val", "var"}, d.At(m.keyword)) }); first >= 0 {
		whole := d.span(members[first].start, len(d.List))
		top = d.NewClass(whole, whole, d.Keep(fileClass(d.unit.Path, annotations)), nil, nil)
		top.Static, top.IsFile, top.Singleton = true, true, true
		if _, isPart := jvm.Annotated(annotations, "JvmMultifileClass"); isPart {
			top.Name += "__" + fileClass(d.unit.Path, nil)
		}
	}
	d.declare(top, members)
}

// header reads a package or an import, and returns its last token.
func (d *declarer) header(keyword int) int {
	i, name := keyword+1, unquote(d.At(keyword+1))
	for ; d.At(i+1) == "."; i += 2 {
		name += "." + unquote(d.At(i+2))
	}
	if name = d.Keep(name); d.At(keyword) == "package" {
		d.unit.Package = name
		return i
	}
	last := jvm.LastName(name)
	d.unit.Imports = append(d.unit.Imports, jvm.Import{From: name[:max(0, len(name)-len(last)-1)], Name: last})
	if d.At(i+1) == "as" {
		i += 2
	}
	return i
}

// fileClass names the class that holds a file's functions and properties.
func fileClass(file string, annotations []jvm.Annotation) string {
	if a, _ := jvm.Annotated(annotations, "JvmName"); len(a.Values) > 0 && a.Values[0] != "" {
		return a.Values[0]
	}
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, strings.TrimSuffix(path.Base(file), ".kt"))
	if name == "" || name[0] >= '0' && name[0] <= '9' {
		name = "_" + name
	}
	return capital(name) + "Kt"
}

// capital changes only ASCII, as the compiler does.
func capital(name string) string {
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// declare reads the members of a class. That of a file is nil if it has nothing but classes.
func (d *declarer) declare(c *jvm.Class, members []declaration) {
	for i, m := range members {
		switch keyword := d.At(m.keyword); {
		case keyword == "class" || keyword == "interface" || keyword == "object":
			if c != nil && c.IsFile {
				d.class(m, nil, nil)
			} else {
				d.class(m, c, nil)
			}
		case c == nil:
		case keyword == "fun":
			d.function(m, c, nil)
		case keyword == "val" || keyword == "var":
			accessors := members[i+1:]
			if end := slices.IndexFunc(accessors, func(a declaration) bool { return d.At(a.keyword) != "get" && d.At(a.keyword) != "set" }); end >= 0 {
				accessors = accessors[:end]
			}
			d.property(m, accessors, c)
		case keyword == "constructor":
			d.constructor(m, c)
		case keyword == "init":
			name := "<init>"
			if c.Singleton {
				name = "<clinit>"
			}
			block := d.NewMethod(c, name, initializerKind(c), d.span(m.keyword, m.end), d.List[m.keyword])
			d.setCode(block, nil, m.keyword+1, m.end)
		}
	}
}

func initializerKind(c *jvm.Class) code.Kind {
	if c.Singleton {
		return code.KindStaticInitializer
	}
	return code.KindInitializer
}

// class reads a class, an interface or an object, which may have no name.
func (d *declarer) class(at declaration, outer *jvm.Class, holder *jvm.Method) {
	open := d.find(at.keyword, at.end, "{")
	whole, nameAt, name := d.span(at.start, at.end), d.List[at.keyword], ""
	isCompanion := d.has(at, "companion") && outer != nil
	if at.keyword+1 < open && isName(d.At(at.keyword+1)) {
		nameAt, name = d.List[at.keyword+1], d.Keep(unquote(d.At(at.keyword+1)))
	} else if isCompanion {
		name = "Companion"
	} else if holder == nil {
		return
	}
	c := d.NewClass(whole, jvm.Span{Start: d.List[min(open, at.end-1)].Start, End: whole.End}, name, outer, holder)
	c.Line, c.Doc, c.Annotations = d.src.Line(nameAt.Start), d.Docs[whole.Start], d.annotations(at.start, at.keyword)
	c.Static, c.Singleton = holder == nil && !d.has(at, "inner"), d.At(at.keyword) == "object" && name != ""
	if d.At(at.keyword) == "interface" || d.has(at, "annotation") {
		c.Kind = jvm.InterfaceClass
	} else if d.has(at, "enum") {
		c.Kind = jvm.EnumClass
	}
	c.Abstract = c.Kind == jvm.InterfaceClass || d.has(at, "abstract") || d.has(at, "sealed")
	if c.Singleton {
		c.Fields = append(c.Fields, jvm.Field{Variable: jvm.Variable{Name: "INSTANCE", Type: jvm.TypeRef{Name: name}}, Static: true})
	}
	if isCompanion {
		outer.Companion, c.Simple = c, outer.Simple // Source names its members by the class around it.
	}
	var head *syntax.Node
	if d.find(at.keyword, open, "(", ":", "<") < open {
		head = d.signature(at.keyword, open)
	}
	c.TypeParams = d.typeParams(head)
	calls := d.supers(c, head)
	if holder != nil {
		d.nameLocal(c)
	}
	headerEnd := d.span(at.start, min(open+1, at.end)).End
	if name == "" {
		d.nested(holder, at.keyword+1, open) // What it hands its superclass is worked out by its holder.
	} else if primary := d.primaryConstructor(c, head, calls, jvm.Span{Start: nameAt.Start, End: d.span(at.start, open).End}, nameAt); primary {
		headerEnd = nameAt.End
	}
	if name != "" {
		d.Declarations = append(d.Declarations, d.NewElement(c, name, code.KindClass, jvm.Span{Start: whole.Start, End: headerEnd}, nameAt))
	}
	if open < at.end {
		d.body(c, open)
	}
}

func (d *declarer) body(c *jvm.Class, open int) {
	from, to := open+1, d.next(open)-1
	if c.Kind == jvm.EnumClass {
		end := d.find(from, to, ";")
		for from < end {
			next := d.find(from, end, ",")
			d.constant(declaration{from, d.afterPrefix(from), next}, c)
			from = next + 1
		}
	}
	d.declare(c, d.members(from, to))
}

// nameLocal names a class after its holder, as the compiler does. The number may differ from the
// compiler's, which counts some lambdas too.
func (d *declarer) nameLocal(c *jvm.Class) {
	prefix := c.Outer.Name + "$"
	if c.Holder.Kind != code.KindConstructor && !strings.HasPrefix(c.Holder.Name, "<") && !partsOf(c.Holder).isBlock {
		prefix += c.Holder.Name + "$"
	}
	if c.Name = prefix + c.Declared; c.Declared != "" {
		return
	}
	if d.anonymous == nil {
		d.anonymous = map[string]int{}
	}
	d.anonymous[prefix]++
	c.Name += strconv.Itoa(d.anonymous[prefix])
	kind := "Any"
	if len(c.Supers) > 0 {
		kind = jvm.LastName(c.Supers[0].Name)
	}
	c.Anonymous = c.Outer.Label() + ".<anonymous " + kind + ">"
}

// supers reads what a class extends, and returns the code among that: calls with arguments, and delegates.
func (d *declarer) supers(c *jvm.Class, head *syntax.Node) (calls []jvm.Span) {
	for _, n := range head.Children() {
		if !n.Is("delegation_specifier") {
			continue
		}
		switch part := n.Last(); {
		case part.Is("constructor_invocation"):
			c.Supers = slices.Insert(c.Supers, 0, d.typeOf(part.First(typeKinds...)).TypeRef)
			if len(part.First("value_arguments").Children()) > 0 {
				calls = append(calls, part.Span)
			}
		case part.Is("explicit_delegation") && part.Last() != nil:
			c.Supers, calls = append(c.Supers, d.typeOf(part.First(typeKinds...)).TypeRef), append(calls, part.Last().Span)
		default:
			c.Supers = append(c.Supers, d.typeOf(part).TypeRef)
		}
	}
	return calls
}

// primaryConstructor reports whether there is one with code of the user's. One that only stores
// its parameters is the compiler's, as that of a record is.
func (d *declarer) primaryConstructor(c *jvm.Class, head *syntax.Node, calls []jvm.Span, whole, nameAt jvm.Span) bool {
	list := head.First("primary_constructor").Children()
	m := d.NewElement(c, c.Declared, code.KindConstructor, whole, nameAt)
	defaults := d.params(m, list)
	for _, p := range m.Params {
		// One that is no property is still in scope for the initializers.
		c.Fields = append(c.Fields, jvm.Field{Variable: p})
	}
	if len(defaults)+len(calls) == 0 {
		return false
	}
	m.Doc, c.Methods = c.Doc, append(c.Methods, m)
	d.setCode(m, append(defaults, calls...), 0, 0)
	return true
}

func (d *declarer) constant(at declaration, c *jvm.Class) {
	if at.keyword >= at.end || !isName(d.At(at.keyword)) {
		return
	}
	name, open := d.Keep(unquote(d.At(at.keyword))), d.find(at.keyword, at.end, "{")
	m := d.NewMethod(c, name, code.KindStaticInitializer, d.span(at.start, open), d.List[at.keyword])
	m.Form = jvm.ConstantBody
	d.setCode(m, nil, at.keyword, open)
	c.Fields = append(c.Fields, jvm.Field{Variable: jvm.Variable{Name: name, Type: jvm.TypeRef{Name: c.Declared}}, Initializer: m})
	if open < at.end {
		own := d.NewClass(d.span(at.start, at.end), d.span(open, at.end), "", c, nil)
		own.Name, own.Anonymous, own.Static, own.Supers = c.Name+"$"+name, c.Label()+"."+name, true, []jvm.TypeRef{{Name: c.Declared}}
		d.body(own, open)
	}
}
