package ties

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

var absolutePath = regexp.MustCompile(`"(/[^"?\s]*)`)

// route is the path in the headers of a method and of its class.
type route struct {
	method *code.Element
	steps  []step
}

// step is a part of a route, with the element that spells it.
type step struct {
	text   string
	holder *code.Element
}

func (s step) isPattern() bool { return strings.ContainsAny(s.text, "{*") }

func pathsIn(text string) (paths []string) {
	for _, match := range absolutePath.FindAllStringSubmatch(text, -1) {
		paths = append(paths, match[1])
	}
	return paths
}

func partsOf(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// routesOf returns the routes of a file's annotated methods.
func routesOf(f code.File, source code.Source) (routes []route) {
	stepsOf := func(e *code.Element) (steps []step) {
		if paths := pathsIn(header(e, source.Code(e), 0)); paths != nil {
			for _, part := range partsOf(paths[0]) {
				steps = append(steps, step{part, e})
			}
		}
		return steps
	}
	prefixes := map[*code.Class][]step{}
	for _, e := range f.Declarations {
		if e.Kind == code.KindClass {
			prefixes[e.Class] = stepsOf(e)
		}
	}
	for _, e := range slices.Concat(f.Elements, f.Declarations) {
		if (e.Kind == code.KindMethod || e.Kind == code.KindBodiless) && e.StartLine < e.Line {
			if steps := slices.Concat(prefixes[e.Class], stepsOf(e)); steps != nil {
				routes = append(routes, route{e, steps})
			}
		}
	}
	return routes
}

// fit compares a route with the parts of a path. It counts the equal parts, and returns the one step
// that is a near miss, if there is one.
func (r route) fit(parts []string) (equal int, slip step, ok bool) {
	if len(parts) != len(r.steps) {
		return 0, slip, false
	}
	for i, s := range r.steps {
		switch {
		case s.text == parts[i]:
			equal++
		case s.isPattern():
		case slip.holder == nil && likeness(s.text, parts[i]) > 0:
			slip = s
		default:
			return 0, slip, false
		}
	}
	return equal, slip, true
}

// followRoutes admits the methods that answer to the test's paths, and returns them. What would
// answer better but for a slip is a near miss.
func (s *search) followRoutes() (methods []*code.Element) {
	for _, path := range s.clues.paths {
		parts, best := partsOf(path), -1
		for _, r := range s.routes {
			if equal, slip, ok := r.fit(parts); ok && slip.holder == nil {
				best = max(best, equal)
			}
		}
		for _, r := range s.routes {
			switch equal, slip, ok := r.fit(parts); {
			case !ok || equal < best:
			case slip.holder == nil:
				s.admit(r.method, evidence.Named).Route, methods = path, append(methods, r.method)
			default:
				s.admit(slip.holder, evidence.Named).NearMiss = evidence.Overlap{Weight: 1, Word: "/" + slip.text}
			}
		}
	}
	return methods
}
