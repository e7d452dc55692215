package build

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// naming says how much of a file or folder the project names.
type naming uint8

const (
	unnamed naming = iota
	partly         // only as the way to something in it
	entirely
)

// fileNames holds the file names in a project's code and settings. They tell which data its tests use.
type fileNames struct {
	// next maps each part of a path to the parts that follow it, or to "" where it is the last.
	next map[string]map[string]bool
	// paths are known in full: those that start with "..", and those that the build refers to.
	paths map[string]naming
}

var settingsTypes = []string{".xml", ".properties", ".yml", ".yaml", ".conf", ".config", ".toml", ".feature"}

// readMentions reads the arguments, and the code and settings among the files that are surely copied.
func (m *mirror) readMentions(ctx context.Context, top *node, args []string) *fileNames {
	named := &fileNames{next: map[string]map[string]bool{}, paths: map[string]naming{}}
	named.addSettings(m.dir, strings.Join(args, "\n"))
	if m.reactor != nil {
		for _, dir := range m.reactor.parents {
			named.want(filepath.Join(dir, "pom.xml"))
			named.addSettings(m.dir, readText(dir, "pom.xml"))
		}
	}
	var visit func(dir *node, module string)
	visit = func(dir *node, module string) {
		if slices.ContainsFunc(dir.children, func(n *node) bool { return isBuildScript(filepath.Base(n.path)) }) {
			module = dir.path
		}
		for _, n := range dir.children {
			switch name := filepath.Base(n.path); {
			case n.extra != none || n.link != "" || ctx.Err() != nil:
			case n.info.IsDir():
				if !isOutput(n.path) {
					visit(n, module)
				}
			case n.info.Size() > 1<<20 || !m.copies(n.path):
			case isBuildScript(name) || slices.Contains(settingsTypes, filepath.Ext(name)):
				named.addSettings(module, readText(n.path))
			case isCode(name):
				named.addCode(module, readText(n.path))
			}
		}
	}
	visit(top, m.dir)
	return named
}

func isBuildScript(name string) bool { return name == "pom.xml" || slices.Contains(gradleFiles, name) }

// addSettings takes every value for a path.
func (m *fileNames) addSettings(module, text string) {
	// Without its slash, a closing tag does not read as a path.
	for value := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "</", "<"), func(r rune) bool { return strings.ContainsRune("\"'`<>=:,;(){}[]\r\n", r) }) {
		m.add(module, strings.TrimLeft(strings.TrimSpace(value), "- "))
	}
}

// addCode takes the strings that look like paths, or stand in a line that deals with files.
func (m *fileNames) addCode(module, text string) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, `"`) {
			continue
		}
		lower := strings.ToLower(line)
		files := slices.ContainsFunc([]string{"file", "path", "dir", "folder", "resolve"}, func(word string) bool { return strings.Contains(lower, word) })
		if strings.Contains(line, "Paths.get(") || strings.Contains(line, "Path.of(") {
			line = strings.NewReplacer(`", "`, "/", `","`, "/").Replace(line)
		}
		for i, literal := range strings.Split(line, `"`) {
			if i%2 == 1 && (files || strings.ContainsAny(literal, `./\`)) {
				m.add(module, literal[strings.LastIndexAny(literal, ":=}")+1:])
			}
		}
	}
}

func (m *fileNames) add(module, text string) {
	if len(text) > 300 {
		return
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' })
	if i := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(part, "*") }); i >= 0 {
		parts = parts[:i]
	}
	for i, part := range parts {
		if m.next[part] == nil {
			m.next[strings.Clone(part)] = map[string]bool{}
		}
		following := ""
		if i+1 < len(parts) {
			following = strings.Clone(parts[i+1])
		}
		m.next[part][following] = true
	}
	if len(parts) < 2 || parts[0] != ".." {
		return
	}
	path := filepath.Join(module, filepath.Join(parts...))
	if !holds(path, "") {
		path = filepath.Dir(path) // of a file that a test makes, or whose name it completes
	}
	if holds(path, "") && !within(path, module) {
		m.want(path)
	}
}

// want notes a path that is known in full.
func (m *fileNames) want(path string) {
	for dir := range upwards(path) {
		m.paths[dir] = max(m.paths[dir], partly)
	}
	m.paths[path] = entirely
}

// of says how the project names an entry, by its path or else by its name alone.
func (m *fileNames) of(n *node) naming {
	how := m.paths[n.path]
	if how == entirely || n.extra == distant && !m.inWanted(n.path) {
		return how
	}
	for following := range m.next[filepath.Base(n.path)] {
		// What is neither there nor like a file's name is the start of a name that a test completes.
		if following == "" || n.info.IsDir() && filepath.Ext(following) == "" && !holds(n.path, following) {
			return entirely
		}
		how = partly
	}
	return how
}

func (m *fileNames) inWanted(path string) bool {
	for dir := range upwards(path) {
		if m.paths[dir] == entirely {
			return true
		}
	}
	return false
}

// topFor returns the folder, at most three above top, that also holds the paths named there. It is
// never the file system's root: such a path is a test's example of bad input.
func (m *fileNames) topFor(top string) string {
	best, dir := top, top
	for range 3 {
		below := dir
		if dir = filepath.Dir(dir); filepath.Dir(dir) == dir {
			break
		}
		for path, how := range m.paths {
			if how == entirely && within(dir, path) && !within(below, path) {
				best = dir
			}
		}
	}
	return best
}
