package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Runners returns the classes that a build must be asked for, to run a test again as it ran.
// Where the source allows several ways, it returns them all.
func (x *Index) Runners(test code.Launch) []*code.Class {
	h, c := x.hierarchy(), x.class(test.Class)
	var suite *Class
	// A display name may equal the simple name of any class.
	if named := x.nearest(x.classes[shape(test.Suite)], test.Near); len(named) > 0 && named[0].Test && !named[0].Abstract {
		suite = outermost(named[0])
	}
	var runners []*Class
	switch {
	case suite != nil && (c == nil || h.needs(c, suite)):
		runners = []*Class{suite}
	case c == nil:
		runners = x.scenarioRunners(test)
	default:
		runners = h.hosts(c, suite)
		if test.Narrowed {
			runners = h.withSuites(runners)
		}
	}
	classes := make([]*code.Class, len(runners))
	for i, runner := range runners {
		classes[i] = &runner.Class
	}
	return classes
}

func outermost(c *Class) *Class {
	for c.Outer != nil {
		c = c.Outer
	}
	return c
}

// needs reports whether a class that ran under another might not run the same without it.
func (h *Hierarchy) needs(c, suite *Class) bool {
	if suite == outermost(c) {
		return false
	}
	heirs := h.heirs(c)
	return slices.Contains(heirs, suite) || h.isSuite(suite) && (len(heirs) > 0 || h.setsUpSuite(suite))
}

// hosts returns the classes under which c's tests run. suite is nil unless the run named one.
func (h *Hierarchy) hosts(c, suite *Class) []*Class {
	heirs := h.heirs(c)
	switch {
	case len(heirs) == 0 || suite == outermost(c):
		return []*Class{c}
	case c.Abstract || !c.Static && c.Outer.Abstract || !c.Static && outermost(c).Abstract:
		return heirs
	}
	return append([]*Class{c}, heirs...)
}

// heirs returns the top-level classes that inherit tests which are reported as c's: those of an
// inner class, or under TestNG of an abstract one.
func (h *Hierarchy) heirs(c *Class) (heirs []*Class) {
	var bases []*Class
	if c.Abstract {
		bases = append(bases, c)
	}
	for inner := c; !inner.Static; inner = inner.Outer {
		bases = append(bases, inner.Outer)
	}
	for i := 0; i < len(bases); i++ {
		for _, sub := range h.subs[bases[i]] {
			if !sub.Test || sub.Holder != nil || slices.Contains(bases, sub) {
				continue
			}
			bases = append(bases, sub)
			if sub.Abstract {
				continue
			}
			hosts := []*Class{outermost(sub)}
			if !sub.Static && hosts[0].Abstract {
				// An inner class that is itself inherited.
				bases, hosts = append(bases, sub.Outer), nil
			}
			if len(hosts) > 0 && !slices.Contains(heirs, hosts[0]) {
				heirs = append(heirs, hosts[0])
			}
		}
	}
	return heirs
}

// annotations returns those of a class, of its ancestors, and of the project's annotations on them.
func (h *Hierarchy) annotations(c *Class) []Annotation {
	return h.annotated.get(c, func(c *Class) (all []Annotation) {
		bearers := h.Lineage(c)
		for i := 0; i < len(bearers); i++ {
			bearer := bearers[i]
			all = append(all, bearer.Annotations...)
			for _, a := range bearer.Annotations {
				if own := h.Find(bearer.Unit, Scope{bearer.Outer, bearer.Holder}, a.Name); own != nil && !slices.Contains(bearers, own) {
					bearers = append(bearers, own)
				}
			}
		}
		return all
	})
}

func (h *Hierarchy) isSuite(c *Class) bool {
	_, ok := Annotated(h.annotations(c), "Suite", "SuiteClasses", "SelectClasses", "SelectPackages")
	return ok || slices.ContainsFunc(c.Methods, func(m *Method) bool { return m.Name == "suite" && m.Static })
}

// setsUpSuite reports whether a suite does more than list its classes.
func (h *Hierarchy) setsUpSuite(suite *Class) bool {
	return len(suite.Methods) > 0 || len(suite.Fields) > 0 || len(suite.Supers) > 0 ||
		slices.ContainsFunc(h.annotations(suite), func(a Annotation) bool { return strings.HasPrefix(a.Name, "ConfigurationParameter") })
}

// withSuites adds the suites that hold any of the classes, and the suites of those.
func (h *Hierarchy) withSuites(classes []*Class) []*Class {
	for i := 0; i < len(classes); i++ {
		for _, suite := range h.launchers() {
			if !slices.Contains(classes, suite) && !h.runsScenarios(suite) && h.lists(suite, classes[i]) {
				classes = append(classes, suite)
			}
		}
	}
	return classes
}

func (h *Hierarchy) lists(suite, c *Class) bool {
	for _, a := range suite.Annotations {
		switch a.Name {
		case "SuiteClasses", "SelectClasses":
			for _, name := range a.Classes {
				if member := h.Find(suite.Unit, Scope{Class: suite}, name); member != nil && (member == c || member == outermost(c)) {
					return true
				}
			}
		case "SelectPackages":
			if moduleOf(suite.Path) == moduleOf(c.Path) && slices.ContainsFunc(a.Values, func(pkg string) bool { return strings.HasPrefix(c.Name, pkg+".") }) {
				return true
			}
		}
	}
	return false
}

// launchers returns the classes that run other tests than their own, sorted by path.
func (h *Hierarchy) launchers() []*Class {
	h.findLaunchers.Do(func() {
		for _, classes := range h.tests {
			for _, c := range classes {
				if !c.Abstract && (h.isSuite(c) || h.runsScenarios(c)) {
					h.foundLaunchers = append(h.foundLaunchers, c)
				}
			}
		}
		slices.SortFunc(h.foundLaunchers, func(a, b *Class) int { return strings.Compare(a.Path+a.Name, b.Path+b.Name) })
	})
	return h.foundLaunchers
}

// runsScenarios reports whether a class starts Cucumber.
func (h *Hierarchy) runsScenarios(c *Class) bool {
	isCucumber := func(name string) bool { return strings.Contains(strings.ToLower(name), "cucumber") }
	for _, a := range h.annotations(c) {
		if isCucumber(a.Name) || (a.Name == "RunWith" || a.Name == "IncludeEngines") && slices.ContainsFunc(slices.Concat(a.Classes, a.Values), isCucumber) {
			return true
		}
		// A suite that names no engine runs them all.
		if a.Name == "Suite" && slices.ContainsFunc(c.Unit.Imports, func(i Import) bool { return isCucumber(i.From) }) ||
			a.Name == "ConfigurationParameter" && slices.ContainsFunc(a.Values, isCucumber) || strings.HasPrefix(a.Name, "SelectClasspathResource") {
			return true
		}
	}
	return false
}

// scenarioRunners returns the module's classes that start Cucumber: those that name the feature's
// place, or else all.
func (x *Index) scenarioRunners(test code.Launch) []*Class {
	h := x.hierarchy()
	all := x.nearest(slices.DeleteFunc(slices.Clone(h.launchers()), func(c *Class) bool { return !h.runsScenarios(c) }), test.Near)
	if naming := slices.DeleteFunc(slices.Clone(all), func(c *Class) bool { return !h.selects(c, test.Feature) }); len(naming) > 0 {
		return naming
	}
	return all
}

// selects reports whether a runner names a feature's file or a folder above it.
func (h *Hierarchy) selects(runner *Class, feature string) bool {
	bare := func(uri string) string { return path.Clean("/"+uri[strings.IndexByte(uri, ':')+1:]) + "/" }
	var places []string
	for _, a := range h.annotations(runner) {
		if a.Name == "CucumberOptions" || strings.HasPrefix(a.Name, "Select") {
			places = append(places, a.Values...)
		}
	}
	for _, place := range places {
		if strings.Contains(bare(feature), bare(place)) || strings.Contains(bare(feature), bare(strings.ReplaceAll(place, ".", "/"))) {
			return true
		}
	}
	// JUnit 4's runner looks in its own package by default.
	return strings.HasPrefix(bare(feature), bare(strings.ReplaceAll(runner.Unit.Package, ".", "/"))) && runner.Unit.Package != ""
}
