package trial

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// A direct launch is of the user's own folders, and of an editor's way to run tests. This file makes
// one that a trial can repeat without touching either.

// observer matches the options that watch a run, and would report to an editor or write to the user's files.
var observer = regexp.MustCompile(`^-(agentlib:|agentpath:|Xdebug|Xlog|Xrun|XX:StartFlightRecording|Dcom\.sun\.management\.)|` +
	`^-javaagent:[^=]*(?i:jacoco|coverage|kover|idea_rt|debugger|captureAgent)[^=/\\]*(=|$)`)

// isOutput reports whether an entry of a direct launch's class path holds what was made of the project.
func (l *Lab) isOutput(entry string) bool {
	_, inProject := l.copy.Place(entry)
	if info, err := os.Stat(entry); err != nil || info.IsDir() {
		// Some runners put a folder of resources on the class path. The copy has that.
		return err == nil && (!inProject || !inResources.MatchString(filepath.ToSlash(entry)+"/"))
	}
	parent := filepath.ToSlash(filepath.Dir(entry))
	return inProject && (strings.HasSuffix(parent, "/target") || strings.HasSuffix(parent, "/build/libs"))
}

// shortName returns an output's path in the project, or else its name.
func (l *Lab) shortName(entry string) string {
	if place, ok := l.copy.Place(entry); ok {
		return l.copy.Relative(place)
	}
	return filepath.Base(entry)
}

// rebuilt reports whether a class has been written since a direct launch. It may then be of other source.
func (l *Lab) rebuilt(launch *trace.Launch) (found bool) {
	for _, entry := range launch.ClassPath {
		if !l.isOutput(entry) {
			continue
		}
		_ = filepath.WalkDir(entry, func(path string, file fs.DirEntry, err error) error {
			if err == nil && (path == entry && !file.IsDir() || filepath.Ext(path) == ".class") {
				info, err := file.Info()
				found = found || err != nil || info.ModTime().After(launch.Began)
			}
			return nil
		})
	}
	return found
}

// adopt returns a direct launch as it would be in the copy. Its outputs stay, to be cloned.
func (l *Lab) adopt(launch *trace.Launch) *trace.Launch {
	original, place := l.copy.Dir()
	spellings := regexp.QuoteMeta(original)
	if root, _ := l.copy.Place(l.Project.Root); root == place {
		spellings += "|" + regexp.QuoteMeta(l.Project.Root)
	}
	inProject := regexp.MustCompile(`(?:` + spellings + `)([/\\,;:]|$)`)
	move := func(text string) string {
		return inProject.ReplaceAllString(text, strings.ReplaceAll(place, "$", "$$")+"${1}")
	}
	adopted := &trace.Launch{JavaHome: launch.JavaHome, Dir: place, ClassPath: slices.Clone(launch.ClassPath)}
	if dir, ok := l.copy.Place(launch.Dir); ok && os.MkdirAll(dir, 0o755) == nil {
		adopted.Dir = dir
	}
	for _, arg := range launch.Args {
		switch {
		case observer.MatchString(arg):
		case strings.HasPrefix(arg, "-D"), strings.HasPrefix(arg, "-XX:"):
			adopted.Args = append(adopted.Args, move(arg))
		default:
			adopted.Args = append(adopted.Args, arg)
		}
	}
	for _, variable := range launch.Env {
		adopted.Env = append(adopted.Env, move(variable))
	}
	for i, entry := range launch.ClassPath {
		if info, err := os.Stat(entry); err == nil && info.IsDir() && !l.isOutput(entry) {
			adopted.ClassPath[i], _ = l.copy.Place(entry)
		}
	}
	return adopted
}
