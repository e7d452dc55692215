package build

import (
	"cmp"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// pom is the little that we read in a pom.xml. Maven alone decides what it means.
type pom struct {
	Parent *struct {
		Group        string  `xml:"groupId"`
		Artifact     string  `xml:"artifactId"`
		Version      string  `xml:"version"`
		RelativePath *string `xml:"relativePath"`
	} `xml:"parent"`
	Modules            []string `xml:"modules>module"`
	Subprojects        []string `xml:"subprojects>subproject"`
	ProfileModules     []string `xml:"profiles>profile>modules>module"`
	ProfileSubprojects []string `xml:"profiles>profile>subprojects>subproject"`
	Namespace          string   `xml:"xmlns,attr"`
	ModelVersion       string   `xml:"modelVersion"`
	Packaging          string   `xml:"packaging"`
	Repositories       []struct {
		ID  string `xml:"id"`
		URL string `xml:"url"`
	} `xml:"repositories>repository"`

	text string
}

// readPOM returns what it can read. A broken pom is for Maven to report.
func readPOM(path string) *pom {
	p := &pom{text: readText(path)}
	decoder := xml.NewDecoder(strings.NewReader(p.text))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	_ = decoder.Decode(p)
	return p
}

// children returns the modules that the pom in dir lists. With no list, the models of Maven 4 take
// every folder that has a pom.
func (p *pom) children(dir string) []string {
	names := slices.Concat(p.Modules, p.Subprojects)
	model := cmp.Or(strings.TrimSpace(p.ModelVersion), p.Namespace[strings.LastIndexByte(p.Namespace, '/')+1:])
	if len(names) == 0 && strings.TrimSpace(p.Packaging) == "pom" && model > "4.0.0" {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if holds(dir, filepath.Join(entry.Name(), "pom.xml")) {
				names = append(names, entry.Name())
			}
		}
	}
	return slices.Concat(names, p.ProfileModules, p.ProfileSubprojects)
}

// reactor is a Maven build's modules under any profile.
type reactor struct {
	modules []string // folders, the root first
	parents []string // folders of parent poms that are no modules
	poms    []*pom   // of both
}

func readReactor(dir string) *reactor {
	r := &reactor{}
	r.addModule(filepath.Join(dir, "pom.xml"))
	for i, module := range r.modules {
		r.addParent(module, r.poms[i])
	}
	return r
}

func (r *reactor) has(dir string) bool { return slices.Contains(r.modules, dir) }

func (r *reactor) addModule(path string) {
	dir := filepath.Dir(path)
	if r.has(dir) || !holds(path, "") {
		return
	}
	p := readPOM(path)
	r.modules, r.poms = append(r.modules, dir), append(r.poms, p)
	for _, module := range p.children(dir) {
		r.addModule(pomAt(dir, module))
	}
}

func (r *reactor) addParent(dir string, child *pom) {
	if child.Parent == nil {
		return
	}
	path := pomAt(dir, *cmp.Or(child.Parent.RelativePath, new("..")))
	if dir = filepath.Dir(path); r.has(dir) || slices.Contains(r.parents, dir) || !holds(path, "") {
		return
	}
	p := readPOM(path)
	r.parents, r.poms = append(r.parents, dir), append(r.poms, p)
	r.addParent(dir, p)
}

// pomAt resolves a reference to a pom or its folder.
func pomAt(dir, reference string) string {
	path := filepath.Join(dir, filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(reference), `\`, "/")))
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return path
	}
	return filepath.Join(path, "pom.xml")
}

var noFork = regexp.MustCompile(`(?i)fork\.?count\s*[>=]\s*0\s*(<|\s|$)|forkMode\s*[>=]\s*(never|none)`)

// mayNotFork reports whether some tests may run in Maven's own JVM.
func (r *reactor) mayNotFork(args []string) bool {
	settings := mavenOptions(r.modules[0], args)
	if noFork.MatchString(strings.Join(settings, " ")) {
		return true
	}
	return slices.ContainsFunc(r.withInstalledParents(settings), func(p *pom) bool { return noFork.MatchString(p.text) })
}

// withInstalledParents returns the reactor's poms, and their parents from the local repository.
func (r *reactor) withInstalledParents(options []string) []*pom {
	repository := localRepository(options)
	poms, seen := slices.Clone(r.poms), map[string]bool{}
	for i := 0; i < len(poms); i++ {
		if parent := poms[i].Parent; parent != nil {
			if path := artifactPath(repository, parent.Group, parent.Artifact, parent.Version, "pom"); !seen[path] {
				seen[path], poms = true, append(poms, readPOM(path))
			}
		}
	}
	return poms
}

// mavenOptions returns the options that Maven sees in dir, the strongest last.
func mavenOptions(dir string, args []string) []string {
	text := os.Getenv("MAVEN_OPTS") + " " + os.Getenv("MAVEN_ARGS")
	if base := nearest(dir, ".mvn"); base != "" {
		text += " " + readText(base, ".mvn", "jvm.config") + " " + readText(base, ".mvn", "maven.config")
	}
	return append(strings.Fields(text), args...)
}

// localRepository returns where Maven keeps what it has downloaded.
func localRepository(options []string) string {
	for _, option := range slices.Backward(options) {
		if dir, ok := strings.CutPrefix(option, "-Dmaven.repo.local="); ok {
			return dir
		}
	}
	home, _ := os.UserHomeDir()
	var settings struct {
		Local string `xml:"localRepository"`
	}
	_ = xml.Unmarshal([]byte(readText(home, ".m2", "settings.xml")), &settings)
	dir := strings.ReplaceAll(strings.TrimSpace(settings.Local), "${user.home}", home)
	return cmp.Or(dir, filepath.Join(home, ".m2", "repository"))
}

func artifactPath(repository, group, artifact, version, extension string) string {
	return filepath.Join(repository, strings.ReplaceAll(group, ".", "/"), artifact, version, artifact+"-"+version+"."+extension)
}
