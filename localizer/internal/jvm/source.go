package jvm

import "github.com/agentfl/agentfl-lsp/localizer/internal/code"

// source returns nil if the file has gone or changed: its offsets would then lead to other text.
func (x *Index) source(u *Unit) *Source {
	if src := x.kept[u]; src != nil {
		return src
	}
	if src, ok := x.texts.get(u); ok {
		return src
	}
	data, err := readFile(x.abs(u.Path))
	if err != nil {
		return nil
	}
	src := newSource(decode(data))
	if src.hash() != u.hash {
		return nil
	}
	x.texts.put(u, src, len(src.Text)+12*len(src.Starts))
	return src
}

// Keep returns the same index with the text of these files in memory.
func (x *Index) Keep(paths []string) code.Index {
	keeping := *x
	keeping.kept = map[*Unit]*Source{}
	for _, path := range paths {
		if f, ok := x.file(path); ok {
			keeping.kept[f.unit] = x.source(f.unit)
		}
	}
	return &keeping
}

// Text returns a file as it was indexed, in UTF-8 with "\n" line endings. It may be empty if the
// file has changed since.
func (x *Index) Text(path string) string {
	if f, ok := x.file(path); ok {
		if src := x.source(f.unit); src != nil {
			return src.Text
		}
	}
	return ""
}

// Code returns the whole lines of a method.
func (x *Index) Code(of *code.Element) string {
	if m := x.method(of); m != nil {
		if src := x.source(m.Owner.Unit); src != nil {
			return src.lines(m.StartLine, m.EndLine)
		}
	}
	return ""
}

// Doc returns a method's doc comment without its markers.
func (x *Index) Doc(of *code.Element) string {
	if m := x.method(of); m != nil {
		return x.doc(m.Owner.Unit, m.Doc)
	}
	return ""
}

// ClassDoc returns a class's doc comment without its markers.
func (x *Index) ClassDoc(of *code.Class) string {
	if c := x.class(of); c != nil {
		return x.doc(c.Unit, c.Doc)
	}
	return ""
}

func (x *Index) doc(u *Unit, comment Span) string {
	if comment.End != 0 {
		if src := x.source(u); src != nil {
			return docText(src.Slice(comment))
		}
	}
	return ""
}

// Methods returns the methods with a body that a class declares itself, in source order.
func (x *Index) Methods(of *code.Class) []*code.Element {
	var methods []*code.Element
	if c := x.class(of); c != nil {
		for _, m := range c.Methods {
			if !m.Abstract {
				methods = append(methods, &m.Element)
			}
		}
	}
	return methods
}
