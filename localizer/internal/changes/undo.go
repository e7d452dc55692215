package changes

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/patch"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
)

// mostHunks bounds an undo, whose hunks are compared in pairs.
const mostHunks = 3000

// Undo leads back to an earlier state of the project, but keeps the tests that were added since.
type Undo struct {
	Hunks code.Change
	// Needs gives for each hunk those without which it would not compile, going by names.
	Needs [][]int
	// Whole is set if nothing but added tests is left out.
	Whole bool
}

// Undos returns one for each state that [Find] compares with, the nearest first.
func Undos(ctx context.Context, p Project, failures []*evidence.Failure) (undos []Undo) {
	versions, _ := versionsOf(ctx, p, failures)
	for _, v := range versions {
		u := undoer{Project: p, whole: true, failing: failingLines(failures)}
		for _, file := range slices.Sorted(maps.Keys(v.files)) {
			u.file(file, v.files[file])
		}
		if len(v.deleted) > 0 && len(v.deleted) < mostHunks {
			old := v.read(v.deleted)
			for _, file := range v.deleted {
				u.restore(file, old[file].data)
			}
		}
		if undo := u.finish(); len(v.deleted) < mostHunks && ctx.Err() == nil {
			undos = append(undos, undo)
		}
	}
	return undos
}

// failingLines returns the lines of test code on the failures' stacks, by path.
func failingLines(failures []*evidence.Failure) map[string][]int {
	lines := map[string][]int{}
	for _, f := range failures {
		if frame, ok := f.Assertion(); ok && !slices.Contains(lines[frame.Element.Path], frame.Line) {
			lines[frame.Element.Path] = append(lines[frame.Element.Path], frame.Line)
		}
	}
	return lines
}

type undoer struct {
	Project
	failing map[string][]int
	steps   []step
	whole   bool
}

// step is a hunk with the names that it takes away and those that it brings back.
type step struct {
	code.Hunk
	takes, brings []string
	// local is set if the names hold only in its file, as those of imports do.
	local bool
	// kept is set if it would take a test away.
	kept bool
}

func (u *undoer) file(name string, old oldFile) {
	source, isSource := u.Index.File(name)
	asset, now := u.Resources.File(name), u.Index.Text(name)
	switch {
	case source.Test && (old.isNew || old.path != ""):
		u.steps = append(u.steps, step{Hunk: code.Hunk{Path: name, Old: code.Lines(now)}, kept: true})
		u.whole = u.whole && old.isNew
	case old.isNew || old.path != "" && old.data != nil:
		u.steps = append(u.steps, step{Hunk: code.Hunk{Path: name, Old: code.Lines(now), Whole: true, Gone: true}, takes: []string{stem(name)}})
		if old.path != "" {
			// Each half of a move needs the other, which a name of the move's own brings about.
			move, last := "move"+strings.Join(word.FindAllString(name, -1), "_"), len(u.steps)-1
			u.restore(old.path, old.data)
			u.steps[last].takes, u.steps[last+1].takes = append(u.steps[last].takes, move), []string{move}
			u.steps[last].Old, u.steps[last+1].Old = append(u.steps[last].Old, move), []string{move}
		}
	case old.data == nil:
		u.whole = false
	case isSource:
		u.source(source, now, old.data)
	case asset != nil && now != "" && resource.Text(old.data) != "":
		for _, h := range patch.Between(name, now, resource.Text(old.data)) {
			u.steps = append(u.steps, step{Hunk: h})
		}
	default:
		u.restore(name, old.data)
	}
}

func (u *undoer) restore(name string, data []byte) {
	if data == nil {
		u.whole = false
		return
	}
	u.steps = append(u.steps, step{Hunk: code.Hunk{Path: name, New: code.Lines(resource.Text(data)), Whole: true, Data: data}, brings: []string{stem(name)}})
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func (u *undoer) source(now code.File, text string, old []byte) {
	was, oldText := u.Index.Parse(now.Path, old)
	added, dropped := only(now, was), only(was, now)
	shift := 0
	for _, h := range patch.Between(now.Path, text, oldText) {
		s := step{Hunk: h}
		for _, e := range added {
			if h.At < e.Line && e.Line <= h.At+len(h.Old) {
				s.takes, s.kept = append(s.takes, e.Name), s.kept || e.Test && e.Kind == code.KindMethod && len(h.New) == 0
			}
		}
		for _, e := range dropped {
			if h.At+shift < e.Line && e.Line <= h.At+shift+len(h.New) {
				s.brings = append(s.brings, e.Name)
			}
		}
		if all := slices.Concat(now.Declarations, now.Elements); len(all) > 0 && h.At+len(h.Old) < slices.MinFunc(all, code.CompareElements).StartLine && len(s.takes)+len(s.brings) == 0 {
			s.takes, s.brings, s.local = lastWords(h.Old), lastWords(h.New), true
		}
		// To take out the assertion that fails is to remove the test.
		s.kept = s.kept || len(h.New) == 0 && slices.ContainsFunc(u.failing[h.Path], h.Touches)
		u.steps, shift = append(u.steps, s), shift+len(h.New)-len(h.Old)
	}
}

// only returns the elements of one version of a file that the other lacks.
func only(one, other code.File) []*code.Element {
	has := map[member]bool{}
	for _, e := range slices.Concat(other.Elements, other.Declarations) {
		has[memberOf(e, one.Path)] = true
	}
	return slices.DeleteFunc(slices.Concat(one.Elements, one.Declarations), func(e *code.Element) bool { return has[memberOf(e, one.Path)] })
}

var word = regexp.MustCompile(`[\pL\pN_$]+`)

func lastWords(lines []string) (last []string) {
	for _, line := range lines {
		if all := word.FindAllString(line, -1); len(all) > 0 {
			last = append(last, all[len(all)-1])
		}
	}
	return last
}

// finish links the steps, and leaves out those that are kept or need one that is.
func (u *undoer) finish() Undo {
	if len(u.steps) > mostHunks {
		return Undo{}
	}
	usedNow, bringers := map[string][]int{}, map[string][]int{}
	for i, s := range u.steps {
		for _, name := range distinctWords(s.Old) {
			usedNow[name] = append(usedNow[name], i)
		}
		for _, name := range s.brings {
			bringers[name] = append(bringers[name], i)
		}
	}
	needs := make([][]int, len(u.steps))
	link := func(i int, others []int, declarer func(other int) step) {
		for _, other := range others {
			if other != i && (!declarer(other).local || u.steps[other].Path == u.steps[i].Path) {
				needs[i] = append(needs[i], other)
			}
		}
	}
	for i, s := range u.steps {
		for _, name := range s.takes {
			link(i, usedNow[name], func(int) step { return s })
		}
		for _, name := range distinctWords(s.New) {
			link(i, bringers[name], func(other int) step { return u.steps[other] })
		}
	}
	for again := true; again; {
		again = false
		for i := range u.steps {
			if s := &u.steps[i]; !s.kept && slices.ContainsFunc(needs[i], func(other int) bool { return u.steps[other].kept }) {
				file, _ := u.Index.File(s.Path)
				s.kept, again, u.whole = true, true, u.whole && file.Test
			}
		}
	}
	undo, places := Undo{Whole: u.whole}, make([]int, len(u.steps))
	for i, s := range u.steps {
		if places[i] = len(undo.Hunks); !s.kept {
			if s.Whole {
				s.Old, s.New = nil, nil
			}
			undo.Hunks, undo.Needs = append(undo.Hunks, s.Hunk), append(undo.Needs, needs[i])
		}
	}
	for _, list := range undo.Needs {
		for i, other := range list {
			list[i] = places[other]
		}
	}
	return undo
}

func distinctWords(lines []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(word.FindAllString(strings.Join(lines, "\n"), -1))))
}
