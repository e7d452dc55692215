package build

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

// testPlugin is Surefire or Failsafe, with the property that names its tests.
type testPlugin struct{ name, property string }

var (
	surefire = testPlugin{"surefire", "test"}
	failsafe = testPlugin{"failsafe", "it.test"}

	pluginBlock = regexp.MustCompile(`(?s)<plugin>.*?</plugin>`)
	xmlComment  = regexp.MustCompile(`(?s)<!--.*?-->`)
	ownChoice   = regexp.MustCompile(`[<.](includes|excludes)`)
)

// choose returns the arguments that make the plugin run these classes. Naming them in -Dtest would
// override the pom's own choice of tests, and have each execution run each class. So where the pom
// makes a choice, all other classes are excluded, which only narrows it.
func (m *mirror) choose(plugin testPlugin, classes []Class, userArgs []string) ([]string, error) {
	var patterns []string
	for _, class := range classes {
		patterns = append(patterns, mavenPattern(class))
	}
	options := mavenOptions(m.dir, userArgs)
	settings := m.settingsOf(plugin, classes, options)
	switch {
	case slices.ContainsFunc(classes, plugin.wasNamed) || strings.Contains(strings.Join(options, " "), "-D"+plugin.property+"="):
	case strings.Contains(settings, "suiteXmlFiles"):
		return nil, nil // Any choice of ours would turn the suite off, with its parameters and listeners.
	case !strings.Contains(settings, "<execution>") && slices.ContainsFunc(classes, func(c Class) bool { return c.narrowing() != nil }):
		// Only -Dtest can name methods.
	case plugin.chooses(settings):
		return m.excludeOthers(plugin, classes)
	}
	return []string{"-D" + plugin.property + "=" + strings.Join(patterns, ",")}, nil
}

func (m *mirror) excludeOthers(plugin testPlugin, classes []Class) ([]string, error) {
	var names []string
	for _, class := range classes {
		names = append(names, class.Name)
	}
	// A class that ran in a suite is reached only through that.
	for _, class := range classes {
		if class.Run != nil && isReport(filepath.Base(class.Run.Report)) {
			suite := topLevel(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(class.Run.Report), "TEST-"), ".xml"))
			if selectable(suite) {
				names = appendNew(names, suite)
			}
		}
	}
	path := filepath.Join(m.slot, plugin.name+"-excludes")
	// Surefire refuses a "!". So the group takes a chosen class for good, and leaves the rest nothing to match.
	// A name's dots match either separator of paths.
	others := `%regex[((` + strings.ReplaceAll(strings.Join(names, "|"), "$", `\$`) + `)(\$.*)?\.class$)?+.+]` + "\n"
	return []string{"-D" + plugin.name + ".excludesFile=" + path}, cache.WriteFile(path, []byte(others))
}

// wasNamed reports whether the user's own run named its tests, and so passed over the pom's choice.
func (p testPlugin) wasNamed(class Class) bool {
	return class.Run != nil && strings.Contains(readText(class.Run.Report), `<property name="`+p.property+`" `)
}

// settingsOf returns the text that configures the plugin for the classes' modules: its blocks in
// the poms, and the names of its properties.
func (m *mirror) settingsOf(plugin testPlugin, classes []Class, options []string) string {
	property := regexp.MustCompile(plugin.name + `\.\w+`)
	settings := property.FindAllString(strings.Join(options, " "), -1)
	modules := map[string]bool{}
	for _, class := range classes {
		modules[m.moduleOf(class.Run)] = true
	}
	for i, p := range m.reactor.withInstalledParents(options) {
		if i < len(m.reactor.modules) && strings.TrimSpace(p.Packaging) != "pom" &&
			!modules[""] && !modules[filepath.ToSlash(relativePath(m.dir, m.reactor.modules[i]))] {
			continue
		}
		text := xmlComment.ReplaceAllString(p.text, "")
		settings = append(settings, property.FindAllString(text, -1)...)
		for _, block := range pluginBlock.FindAllString(text, -1) {
			if strings.Contains(block, ">maven-"+plugin.name+"-plugin<") {
				settings = append(settings, block)
			}
		}
	}
	return strings.Join(settings, " ")
}

// chooses reports whether the settings say which classes run, in a way that a file of exclusions can narrow.
func (p testPlugin) chooses(settings string) bool {
	executions := strings.Count(settings, "<execution>")
	if p == surefire {
		executions++ // the default one
	}
	// The pom's own file would win over ours.
	return (ownChoice.MatchString(settings) || executions > 1) && !strings.Contains(settings, "<excludesFile>")
}

// narrowing returns the class's methods, or nil if one has a name that cannot be asked for.
func (c Class) narrowing() []string {
	if len(c.Methods) == 0 || slices.ContainsFunc(c.Methods, func(name string) bool { return !selectable(name) }) {
		return nil
	}
	return c.Methods
}
