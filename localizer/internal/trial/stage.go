package trial

import (
	"archive/zip"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// warmTrials is how many trials one JVM serves, since each may leave classes and threads in it.
const warmTrials = 150

// stage is a launch with its own clones of the folders that the build made, which trials alter.
type stage struct {
	index       code.Index
	root        string
	dir, tracer string
	launch      *trace.Launch
	// clones line up with origins.
	origins, clones []string
	// modulePath is set for tests that run in a named module.
	modulePath []string

	compiler, warm *jvm
	// warming is the compiler's first work, which goes on beside a trial that needs no compiler.
	warming sync.WaitGroup
	// asIs holds what came of compiling sets of files with no change, by their paths.
	asIs map[string]compiled
	// startTime is the longest that a JVM has taken, beside its tests. warmTime is what a warm one
	// took to run a test again.
	startTime, warmTime time.Duration
}

func (l *Lab) stage(launch *trace.Launch) (*stage, error) {
	if launch == nil {
		return nil, ErrNeedsBuild
	}
	if s := l.stages[launch]; s != nil {
		return s, nil
	}
	dir, err := os.MkdirTemp(l.Dir, "stage-")
	if err != nil {
		return nil, err
	}
	s := &stage{index: l.Index, root: l.Project.Root, dir: dir, tracer: l.Tracer, launch: launch, asIs: map[string]compiled{}}
	for _, arg := range launch.Args {
		if path, ok := strings.CutPrefix(arg, "--module-path="); ok {
			s.modulePath = filepath.SplitList(path)
		}
	}
	isOutput := l.copy.Made
	if launch.Direct() {
		s.launch, isOutput = l.adopt(launch), l.isOutput
	}
	for _, entry := range slices.Concat(launch.ClassPath, s.modulePath) {
		if isMissing(entry) || !isOutput(entry) || slices.Contains(s.origins, entry) {
			continue
		}
		// Tools tell test classes by the end of their folder's path.
		clone := filepath.Join(dir, l.copy.Relative(entry))
		if launch.Direct() {
			clone = filepath.Join(dir, strconv.Itoa(len(s.clones)), l.shortName(entry))
		}
		if err := cloneTo(clone, entry); err != nil {
			return nil, errors.Join(ErrNeedsBuild, err)
		}
		s.origins, s.clones = append(s.origins, entry), append(s.clones, clone)
	}
	l.stages[launch] = s
	return s, nil
}

// cloneTo makes a folder of a folder, or of another module's jar.
func cloneTo(clone, origin string) error {
	content := os.DirFS(origin)
	if jar, err := zip.OpenReader(origin); err == nil {
		defer jar.Close()
		content = jar
	}
	return os.CopyFS(clone, content)
}

func (s *stage) close(ctx context.Context) {
	s.warming.Wait()
	for _, j := range []*jvm{s.compiler, s.warm} {
		if j != nil {
			j.end(ctx)
		}
	}
}

// cloned puts the clones in place of their origins.
func (s *stage) cloned(entries []string) []string {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if at := slices.Index(s.origins, entry); at >= 0 {
			entries[i] = s.clones[at]
		}
	}
	return entries
}

// files gives the content of files by their absolute paths. One that is nil is to be removed.
type files map[string][]byte

// swap writes the files, and returns what undoes that, even with an error.
func (f files) swap() (previous files, err error) {
	previous = files{}
	for path, data := range f {
		previous[path], _ = os.ReadFile(path) // nil if there is none
		if data == nil {
			err = errors.Join(err, os.RemoveAll(path))
		} else {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
		}
	}
	return previous, err
}
