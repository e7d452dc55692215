package java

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
	var suite *class
	// A display name may equal the simple name of any class.
	if named := x.nearest(x.classes[shape(test.Suite)], test.Near); len(named) > 0 && named[0].Test && !named[0].abstract {
		suite = outermost(named[0])
	}
	var runners []*class
	switch {
	case suite != nil && (c == nil || h.needs(c, suite)):
		runners = []*class{suite}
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

func outermost(c *class) *class {
	for c.outer != nil {
		c = c.outer
	}
	return c
}

// needs reports whether a class that ran under another might not run the same without it.
func (h *hierarchy) needs(c, suite *class) bool {
	if suite == outermost(c) {
		return false
	}
	heirs := h.heirs(c)
	return slices.Contains(heirs, suite) || h.isSuite(suite) && (len(heirs) > 0 || h.setsUpSuite(suite))
}

// hosts returns the classes under which c's tests run. suite is nil unless the run named one.
func (h *hierarchy) hosts(c, suite *class) []*class {
	heirs := h.heirs(c)
	switch {
	case len(heirs) == 0 || suite == outermost(c):
		return []*class{c}
	case c.abstract || !c.static && c.outer.abstract || !c.static && outermost(c).abstract:
		return heirs
	}
	return append([]*class{c}, heirs...)
}

// heirs returns the top-level classes that inherit tests which are reported as c's: those of an
// inner class, or under TestNG of an abstract one.
func (h *hierarchy) heirs(c *class) (heirs []*class) {
	var bases []*class
	if c.abstract {
		bases = append(bases, c)
	}
	for inner := c; !inner.static; inner = inner.outer {
		bases = append(bases, inner.outer)
	}
	for i := 0; i < len(bases); i++ {
		for _, sub := range h.subs[bases[i]] {
			if !sub.Test || sub.holder != nil || slices.Contains(bases, sub) {
				continue
			}
			bases = append(bases, sub)
			if sub.abstract {
				continue
			}
			hosts := []*class{outermost(sub)}
			if !sub.static && hosts[0].abstract {
				// An inner class that is itself inherited.
				bases, hosts = append(bases, sub.outer), nil
			}
			if len(hosts) > 0 && !slices.Contains(heirs, hosts[0]) {
				heirs = append(heirs, hosts[0])
			}
		}
	}
	return heirs
}

// annotations returns those of a class, of its ancestors, and of the project's annotations on them.
func (h *hierarchy) annotations(c *class) []annotation {
	return h.annotated.get(c, func(c *class) (all []annotation) {
		bearers := h.lineage(c)
		for i := 0; i < len(bearers); i++ {
			bearer := bearers[i]
			all = append(all, bearer.annotations...)
			for _, a := range bearer.annotations {
				if own := h.find(bearer.unit, scope{bearer.outer, bearer.holder}, a.name); own != nil && !slices.Contains(bearers, own) {
					bearers = append(bearers, own)
				}
			}
		}
		return all
	})
}

func (h *hierarchy) isSuite(c *class) bool {
	_, ok := annotated(h.annotations(c), "Suite", "SuiteClasses", "SelectClasses", "SelectPackages")
	return ok || slices.ContainsFunc(c.methods, func(m *method) bool { return m.Name == "suite" && m.static })
}

// setsUpSuite reports whether a suite does more than list its classes.
func (h *hierarchy) setsUpSuite(suite *class) bool {
	return len(suite.methods) > 0 || len(suite.fields) > 0 || len(suite.supers) > 0 ||
		slices.ContainsFunc(h.annotations(suite), func(a annotation) bool { return strings.HasPrefix(a.name, "ConfigurationParameter") })
}

// withSuites adds the suites that hold any of the classes, and the suites of those.
func (h *hierarchy) withSuites(classes []*class) []*class {
	for i := 0; i < len(classes); i++ {
		for _, suite := range h.launchers() {
			if !slices.Contains(classes, suite) && !h.runsScenarios(suite) && h.lists(suite, classes[i]) {
				classes = append(classes, suite)
			}
		}
	}
	return classes
}

func (h *hierarchy) lists(suite, c *class) bool {
	for _, a := range suite.annotations {
		switch a.name {
		case "SuiteClasses", "SelectClasses":
			for _, name := range a.classes {
				if member := h.find(suite.unit, scope{class: suite}, name); member != nil && (member == c || member == outermost(c)) {
					return true
				}
			}
		case "SelectPackages":
			if moduleOf(suite.Path) == moduleOf(c.Path) && slices.ContainsFunc(a.values, func(pkg string) bool { return strings.HasPrefix(c.Name, pkg+".") }) {
				return true
			}
		}
	}
	return false
}

// launchers returns the classes that run other tests than their own, sorted by path.
func (h *hierarchy) launchers() []*class {
	h.findLaunchers.Do(func() {
		for _, classes := range h.tests {
			for _, c := range classes {
				if !c.abstract && (h.isSuite(c) || h.runsScenarios(c)) {
					h.foundLaunchers = append(h.foundLaunchers, c)
				}
			}
		}
		slices.SortFunc(h.foundLaunchers, func(a, b *class) int { return strings.Compare(a.Path+a.Name, b.Path+b.Name) })
	})
	return h.foundLaunchers
}

// runsScenarios reports whether a class starts Cucumber.
func (h *hierarchy) runsScenarios(c *class) bool {
	isCucumber := func(name string) bool { return strings.Contains(strings.ToLower(name), "cucumber") }
	for _, a := range h.annotations(c) {
		if isCucumber(a.name) || (a.name == "RunWith" || a.name == "IncludeEngines") && slices.ContainsFunc(slices.Concat(a.classes, a.values), isCucumber) {
			return true
		}
		// A suite that names no engine runs them all.
		if a.name == "Suite" && slices.ContainsFunc(c.unit.imports, func(i imported) bool { return isCucumber(i.from) }) ||
			a.name == "ConfigurationParameter" && slices.ContainsFunc(a.values, isCucumber) || strings.HasPrefix(a.name, "SelectClasspathResource") {
			return true
		}
	}
	return false
}

// scenarioRunners returns the module's classes that start Cucumber: those that name the feature's
// place, or else all.
func (x *Index) scenarioRunners(test code.Launch) []*class {
	h := x.hierarchy()
	all := x.nearest(slices.DeleteFunc(slices.Clone(h.launchers()), func(c *class) bool { return !h.runsScenarios(c) }), test.Near)
	if naming := slices.DeleteFunc(slices.Clone(all), func(c *class) bool { return !h.selects(c, test.Feature) }); len(naming) > 0 {
		return naming
	}
	return all
}

// selects reports whether a runner names a feature's file or a folder above it.
func (h *hierarchy) selects(runner *class, feature string) bool {
	bare := func(uri string) string { return path.Clean("/"+uri[strings.IndexByte(uri, ':')+1:]) + "/" }
	var places []string
	for _, a := range h.annotations(runner) {
		if a.name == "CucumberOptions" || strings.HasPrefix(a.name, "Select") {
			places = append(places, a.values...)
		}
	}
	for _, place := range places {
		if strings.Contains(bare(feature), bare(place)) || strings.Contains(bare(feature), bare(strings.ReplaceAll(place, ".", "/"))) {
			return true
		}
	}
	// JUnit 4's runner looks in its own package by default.
	return strings.HasPrefix(bare(feature), bare(strings.ReplaceAll(runner.unit.pkg, ".", "/"))) && runner.unit.pkg != ""
}
