package java

import (
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

var primitives = map[byte]string{
	'B': "byte", 'C': "char", 'D': "double", 'F': "float", 'I': "int", 'J': "long", 'S': "short", 'Z': "boolean", 'V': "void",
}

// parseDescriptor reads "(I[Ljava/lang/String;)V". Names keep their slashes.
func parseDescriptor(descriptor string) (params []typeRef, result typeRef) {
	dims := 0
	for i := 0; i < len(descriptor); i++ {
		name := primitives[descriptor[i]]
		switch descriptor[i] {
		case '(', ')':
			continue
		case '[':
			dims++
			continue
		case 'L':
			end := indexFrom(descriptor, i, ";")
			name, i = descriptor[i+1:end], end
		}
		params, dims = append(params, typeRef{name: name, dims: dims}), 0
	}
	if len(params) == 0 {
		return nil, typeRef{}
	}
	return params[:len(params)-1], params[len(params)-1]
}

// match scores a descriptor against the declaration: -1 if it does not fit, and higher the more of
// it the source spells out.
func (m *method) match(params []typeRef, result typeRef) int {
	if m.Kind != code.KindConstructor {
		if !m.erasesTo(m.result, result) {
			return -1
		}
		return m.matchParams(params)
	}
	c := m.owner
	switch {
	case c.holder != nil && !c.static:
		// A local class takes the outer instance first, if it has one, and captured variables last.
		if len(params) > len(m.params) && params[0].name == strings.ReplaceAll(c.outer.Name, ".", "/") && !c.holder.static {
			params = params[1:]
		}
		params = params[:min(len(params), len(m.params))]
	case c.kind == enumClass && len(params) >= 2:
		params = params[2:] // The constant's name and ordinal.
	case !c.static && len(params) >= 1:
		params = params[1:]
	}
	return m.matchParams(params)
}

func (m *method) matchParams(params []typeRef) int {
	if len(params) != len(m.params) {
		return -1
	}
	score := 0
	for i, p := range m.params {
		if !m.erasesTo(p.typ, params[i]) {
			return -1
		}
		score += len(p.typ.name)
	}
	return score
}

func (m *method) erasesTo(written, compiled typeRef) bool {
	name := written.name
	// A bound can be another type variable, and in broken source itself.
	for range 8 {
		bound, ok := scope{m.owner, m}.typeParam(name)
		if !ok {
			break
		}
		name = bound.name
	}
	rest := len(compiled.name) - len(name)
	if written.dims != compiled.dims || rest < 0 {
		return false
	}
	for i := range len(name) {
		if c := compiled.name[rest+i]; c != name[i] && (name[i] != '.' || c != '/' && c != '$') {
			return false
		}
	}
	before := strings.TrimRight(compiled.name[:rest], "0123456789")
	return rest == 0 || strings.HasSuffix(before, "$") || compiled.name[rest-1] == '/'
}
