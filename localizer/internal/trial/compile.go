package trial

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

const compilePatience = 2 * time.Minute

// compiled is what came of a compilation.
type compiled struct {
	classes files
	broken  string
	err     error
}

// sourcesOf returns the sources on the class path that a change alters, and those that depend on
// what it alters outside the bodies of methods: the compiler copies constants, and chooses overloads.
func (s *stage) sourcesOf(change code.Change) []string {
	var sources, names []string
	for _, source := range change.Paths() {
		if isJava(source) {
			before, _ := s.index.File(source)
			after, _ := s.index.Parse(source, []byte(change.Apply(source, s.index.Text(source))))
			if sources = append(sources, source); before.ShellHash != after.ShellHash {
				names = slices.Concat(names, differing(before, after), differing(after, before))
			}
		}
	}
	for asked := 0; asked < len(names); {
		named := regexp.MustCompile(`\b(?:` + strings.Join(names[asked:], "|") + `)\b`)
		fresh := names[asked:]
		asked = len(names)
		for _, f := range s.index.Files() {
			text := s.index.Text(f.Path)
			if inResources.MatchString(f.Path) || !slices.ContainsFunc(fresh, func(name string) bool { return strings.Contains(text, name) }) || !named.MatchString(text) {
				continue
			}
			sources = append(sources, f.Path)
			for _, e := range f.Elements {
				if e.Kind == code.KindStaticInitializer && plainName.MatchString(e.Name) && !slices.Contains(names, e.Name) && named.MatchString(s.index.Code(e)) {
					names = append(names, e.Name)
				}
			}
		}
	}
	slices.Sort(sources)
	return slices.DeleteFunc(slices.Compact(sources), func(source string) bool {
		clone, _ := s.home(source)
		return clone == ""
	})
}

var plainName = regexp.MustCompile(`^\w+$`)

// differing returns the names by which other files know what one version has and the other has not.
func differing(one, other code.File) (names []string) {
	digests := map[code.Key]uint64{}
	for _, e := range slices.Concat(other.Elements, other.Declarations) {
		digests[e.Key()] = e.Digest
	}
	for _, e := range slices.Concat(one.Elements, one.Declarations) {
		if digests[e.Key()] == e.Digest {
			continue
		}
		if names = append(names, e.Name); e.Kind == code.KindBodiless {
			names = append(names, e.Class.Simple)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !plainName.MatchString(name) })
}

// compileAsIs compiles sources with no change. If that fails, only the build can compile them.
func (s *stage) compileAsIs(ctx context.Context, sources []string) (files, error) {
	key := strings.Join(sources, "\n")
	made, done := s.asIs[key]
	if !done {
		texts := map[string]string{}
		for _, source := range sources {
			if text := s.index.Text(source); text != "" {
				texts[source] = text
			}
		}
		made = s.compile(ctx, texts)
		s.asIs[key] = made
	}
	if made.broken != "" {
		return nil, ErrNeedsBuild
	}
	return made.classes, made.err
}

// compile returns the classes of some texts, at their places in the clones.
func (s *stage) compile(ctx context.Context, texts map[string]string) (made compiled) {
	if len(texts) == 0 {
		return made
	}
	in, out := filepath.Join(s.dir, "javac-in"), filepath.Join(s.dir, "javac-out")
	written, homes, first := files{}, map[string]string{}, ""
	var request []string
	for _, source := range slices.Sorted(maps.Keys(texts)) {
		clone, class := s.home(source)
		if first == "" {
			first, request = clone, append(optionsOf(classFile(clone, class)), request...)
		}
		if built, _ := os.ReadFile(classFile(clone, class)); bytes.Contains(built, []byte("MethodParameters")) && !slices.Contains(request, "-parameters") {
			request = append(request, "-parameters")
		}
		f, _ := s.index.Parse(source, []byte(texts[source]))
		for _, c := range f.Classes {
			homes[classFile("", c.Name)] = clone
		}
		written[filepath.Join(in, source)], request = []byte(texts[source]), append(request, filepath.Join(in, source))
	}
	if made.err = errors.Join(os.RemoveAll(in), os.RemoveAll(out), os.Mkdir(out, 0o700)); made.err != nil {
		return made
	}
	if _, made.err = written.swap(); made.err != nil {
		return made
	}
	classPath := strings.Join(s.cloned(slices.Concat(s.launch.ClassPath, s.modulePath)), string(os.PathListSeparator))
	answer, err := s.askCompiler(ctx, append(request, "-g", "-nowarn", "-implicit:none", "-sourcepath", in, "-classpath", classPath, "-d", out))
	if err != nil || len(answer) > 0 {
		return compiled{broken: strings.Join(answer, " "), err: err}
	}
	made.classes = files{}
	made.err = fs.WalkDir(os.DirFS(out), ".", func(name string, _ fs.DirEntry, err error) error {
		if top, isClass := strings.CutSuffix(name, ".class"); isClass && err == nil {
			top, _, _ = strings.Cut(top, "$")
			made.classes[filepath.Join(cmp.Or(homes[classFile("", top)], first), name)], err = os.ReadFile(filepath.Join(out, name))
		}
		return err
	})
	return made
}

// optionsOf returns the options that make class files of the same version as this one.
func optionsOf(classFile string) []string {
	const java8, preview = 52, 0xFFFF
	built, _ := os.ReadFile(classFile)
	if len(built) < 8 {
		return nil
	}
	release := fmt.Sprint(8 + max(int(binary.BigEndian.Uint16(built[6:]))-java8, 0))
	options := []string{"-source", release, "-target", release}
	if binary.BigEndian.Uint16(built[4:]) == preview {
		options = append(options, "--enable-preview")
	}
	return options
}

func (s *stage) askCompiler(ctx context.Context, request []string) (answer []string, err error) {
	if s.compiler == nil {
		if s.compiler, err = s.start(slices.Concat(quickStart, []string{quickCollector, "-cp", s.tracer, trace.CompilerClass})); err != nil {
			return nil, errors.Join(ErrNeedsBuild, err)
		}
	}
	if answer, err = s.compiler.ask(ctx, request, compilePatience); err != nil {
		s.compiler.end(ctx)
		s.compiler = nil
		return nil, errors.Join(ErrNeedsBuild, err) // The tests' Java may have no compiler.
	}
	return answer, nil
}
