package java

import (
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

var primitives = map[byte]string{
	'B': "byte", 'C': "char", 'D': "double", 'F': "float", 'I': "int", 'J': "long", 'S': "short", 'Z': "boolean", 'V': "void",
}

// parseDescriptor reads "(I[Ljava/lang/String;)V". Names keep their slashes.
func parseDescriptor(descriptor string) (params []jvm.TypeRef, result jvm.TypeRef) {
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
			end := jvm.IndexFrom(descriptor, i, ";")
			name, i = descriptor[i+1:end], end
		}
		params, dims = append(params, jvm.TypeRef{Name: name, Dims: dims}), 0
	}
	if len(params) == 0 {
		return nil, jvm.TypeRef{}
	}
	return params[:len(params)-1], params[len(params)-1]
}

// match scores a descriptor against the declaration: -1 if it does not fit, and higher the more of
// it the source spells out.
func match(m *jvm.Method, params []jvm.TypeRef, result jvm.TypeRef) int {
	if m.Kind != code.KindConstructor {
		if !erasesTo(m, m.Result, result) {
			return -1
		}
		return matchParams(m, params)
	}
	c := m.Owner
	switch {
	case c.Holder != nil && !c.Static:
		// A local class takes the outer instance first, if it has one, and captured variables last.
		if len(params) > len(m.Params) && params[0].Name == strings.ReplaceAll(c.Outer.Name, ".", "/") && !c.Holder.Static {
			params = params[1:]
		}
		params = params[:min(len(params), len(m.Params))]
	case c.Kind == jvm.EnumClass && len(params) >= 2:
		params = params[2:] // The constant's name and ordinal.
	case !c.Static && len(params) >= 1:
		params = params[1:]
	}
	return matchParams(m, params)
}

func matchParams(m *jvm.Method, params []jvm.TypeRef) int {
	if len(params) != len(m.Params) {
		return -1
	}
	score := 0
	for i, p := range m.Params {
		if !erasesTo(m, p.Type, params[i]) {
			return -1
		}
		score += len(p.Type.Name)
	}
	return score
}

func erasesTo(m *jvm.Method, written, compiled jvm.TypeRef) bool {
	name := written.Name
	// A bound can be another type variable, and in broken source itself.
	for range 8 {
		bound, ok := jvm.Scope{Class: m.Owner, Method: m}.TypeParam(name)
		if !ok {
			break
		}
		name = bound.Name
	}
	rest := len(compiled.Name) - len(name)
	if written.Dims != compiled.Dims || rest < 0 {
		return false
	}
	for i := range len(name) {
		if c := compiled.Name[rest+i]; c != name[i] && (name[i] != '.' || c != '/' && c != '$') {
			return false
		}
	}
	before := strings.TrimRight(compiled.Name[:rest], "0123456789")
	return rest == 0 || strings.HasSuffix(before, "$") || compiled.Name[rest-1] == '/'
}
