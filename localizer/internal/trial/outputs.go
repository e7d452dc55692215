package trial

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/patch"
)

var inResources = regexp.MustCompile(`(?:^|/)src/[^/]+/resources[^/]*/`)

// isJava reports whether a file is compiled. Tools keep Java among their test data.
func isJava(path string) bool {
	return strings.HasSuffix(path, ".java") && !inResources.MatchString(path)
}

// make returns what a change does to the clones, or else why it does not compile.
func (s *stage) make(ctx context.Context, change code.Change) (outputs files, broken string, err error) {
	if len(change) == 0 {
		return nil, "", nil
	}
	s.warming.Wait()
	if outputs, err = s.resources(change); err != nil {
		return nil, "", err
	}
	sources, texts, gone := s.sourcesOf(change), map[string]string{}, files{}
	if slices.ContainsFunc(sources, func(source string) bool { return !isJava(source) }) {
		return nil, "", ErrNeedsBuild // Only the build compiles other languages.
	}
	for _, source := range sources {
		if hunks := change.In(source); len(hunks) > 0 && hunks[0].Gone {
			maps.Copy(gone, s.classesOf(source))
			continue
		}
		maps.Copy(outputs, s.classesOf(source))
		_, texts[source] = s.index.Parse(source, []byte(change.Apply(source, s.index.Text(source))))
	}
	previous, err := gone.swap()
	made := compiled{err: err}
	if err == nil {
		made = s.compile(ctx, texts)
	}
	if _, err := previous.swap(); err != nil || made.err != nil {
		return nil, "", cmp.Or(err, made.err)
	}
	if made.broken != "" {
		// The build may compile these files with options or processors of which we know nothing.
		if _, err := s.compileAsIs(ctx, sources); err != nil {
			return nil, "", err
		}
		return nil, made.broken, nil
	}
	maps.Copy(outputs, gone)
	maps.Copy(outputs, made.classes)
	return outputs, "", nil
}

// sham returns those classes of a change's files that our compiler makes otherwise than the build did.
func (s *stage) sham(ctx context.Context, change code.Change) (files, error) {
	s.warming.Wait()
	classes, err := s.compileAsIs(ctx, s.sourcesOf(change))
	classes = maps.Clone(classes)
	maps.DeleteFunc(classes, func(path string, data []byte) bool {
		built, _ := os.ReadFile(path)
		return bytes.Equal(built, data)
	})
	return classes, err
}

// resources follows each changed resource to its output. Only one that the build copies as it is can
// be changed without the build.
func (s *stage) resources(change code.Change) (files, error) {
	changed, err := patch.Files(s.root, slices.DeleteFunc(slices.Clone(change), func(h code.Hunk) bool { return isJava(h.Path) }))
	if err != nil {
		return nil, err
	}
	outputs := files{}
	for name, data := range changed {
		now, err := os.ReadFile(filepath.Join(s.root, name))
		_, inside, isResource := strings.Cut("/"+name, "/resources/")
		if err != nil || !isResource {
			return nil, ErrNeedsBuild
		}
		found := false
		for _, clone := range s.clonesNear(name) {
			if built, err := os.ReadFile(filepath.Join(clone, inside)); err == nil && bytes.Equal(built, now) {
				outputs[filepath.Join(clone, inside)], found = data, true
				break
			}
		}
		if !found {
			return nil, ErrNeedsBuild
		}
	}
	return outputs, nil
}

// clonesNear returns the clones, first those of a file's module and of its kind, test or main.
func (s *stage) clonesNear(name string) []string {
	module, rest, _ := strings.Cut("/"+name, "/src/")
	nearness := func(clone string) (n int) {
		clone = filepath.ToSlash(strings.TrimPrefix(clone, s.dir))
		if strings.Contains(clone, module+"/target/") || strings.Contains(clone, module+"/build/") {
			n += 2
		}
		if strings.Contains(path.Base(clone), "test") == strings.HasPrefix(rest, "test") {
			n++
		}
		return n
	}
	return slices.SortedStableFunc(slices.Values(s.clones), func(a, b string) int { return nearness(b) - nearness(a) })
}

func classFile(clone, class string) string {
	return filepath.Join(clone, strings.ReplaceAll(class, ".", "/")+".class")
}

// home returns the clone that holds a source's classes, or "". A file that comes back goes with its neighbours.
func (s *stage) home(source string) (clone, class string) {
	neighbours := []code.File{{}}
	var known bool
	if neighbours[0], known = s.index.File(source); !known {
		neighbours = slices.Clone(s.index.Files())
		slices.SortStableFunc(neighbours, func(a, b code.File) int { return sharedStart(b.Path, source) - sharedStart(a.Path, source) })
	}
	for _, f := range neighbours[:min(len(neighbours), 3)] {
		for _, clone := range s.clonesNear(f.Path) {
			if len(f.Classes) == 0 {
				break
			}
			if _, err := os.Stat(classFile(clone, f.Classes[0].Name)); err == nil {
				return clone, f.Classes[0].Name
			}
		}
	}
	return "", ""
}

func sharedStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// classesOf returns the class files of a source, each to be removed.
func (s *stage) classesOf(source string) files {
	classes := files{}
	f, _ := s.index.File(source)
	clone, _ := s.home(source)
	for _, c := range f.Classes {
		if strings.Contains(c.Name, "$") {
			continue
		}
		dir, name := filepath.Split(classFile(clone, c.Name))
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Name() == name || strings.HasPrefix(entry.Name(), strings.TrimSuffix(name, ".class")+"$") {
				classes[filepath.Join(dir, entry.Name())] = nil
			}
		}
	}
	return classes
}
