package jvm

import "github.com/agentfl/agentfl-lsp/localizer/internal/code"

// body is what a method does, its lambdas included.
type body struct {
	calls   []call
	creates []*Class
	// size is set for a method that lies in no other. It has no text.
	size *code.Body
}

type call struct {
	method *Method
	// receiver is the declared class of the object called, or nil if no override can run instead.
	receiver *Class
	line     int
}

// body reads a local class's method together with the method around it, whose variables it uses.
func (x *Index) body(m *Method) *body {
	top := m
	for c := m.Owner; c != nil; c = c.Outer {
		if c.Holder != nil {
			top = c.Holder
		}
	}
	for top.Holder != nil {
		top = top.Holder
	}
	bodies, ok := x.bodies.get(top)
	if !ok {
		src := x.source(top.Owner.Unit)
		if src == nil || top.Abstract {
			return &body{}
		}
		r := x.newReader()
		size := top.Owner.Unit.Language.Read(r, src, top)
		bodies = r.bodies
		bodies[top].size = &size
		cost := 0
		for _, b := range bodies {
			cost += 8 + len(b.calls)
		}
		x.bodies.put(top, bodies, cost)
	}
	if bodies[m] == nil {
		return &body{}
	}
	return bodies[m]
}

// Measure describes a method's body.
func (x *Index) Measure(of *code.Element) code.Body {
	m := x.method(of)
	if m == nil {
		return code.Body{}
	}
	var body code.Body
	if read, ok := x.bodies.get(m); ok {
		body = *read[m].size
	} else if src := x.source(m.Owner.Unit); src != nil && !m.Abstract {
		body = m.Owner.Unit.Language.Measure(src, m)
	}
	body.Text = x.Code(of)
	return body
}

// Variants returns small edits of an element's body. Some will not compile.
func (x *Index) Variants(of *code.Element) []code.Variant {
	if m := x.method(of); m != nil && of.HasBody() {
		varier, varies := m.Owner.Unit.Language.(Varier)
		if src := x.source(m.Owner.Unit); varies && src != nil {
			return varier.Variants(x.newReader(), src, m)
		}
	}
	return nil
}
