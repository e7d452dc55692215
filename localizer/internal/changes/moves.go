package changes

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// mostRenamed bounds the files that are read to find what another was called before.
const mostRenamed = 200

// followMoves takes a new file for one that is gone, if it has that one's name or half of its lines.
// The rest were deleted.
func (v *version) followMoves(p Project, gone []string, read func(files []string) map[string]oldFile) {
	added := slices.DeleteFunc(slices.Sorted(maps.Keys(v.files)), func(file string) bool { return !v.files[file].isNew })
	if v.deleted, v.read = gone, read; len(added) == 0 || len(gone) == 0 {
		return
	}
	byName := map[string][]string{}
	for _, file := range added {
		byName[path.Base(file)] = append(byName[path.Base(file)], file)
	}
	var moved, renamed []string
	for _, file := range gone {
		if len(byName[path.Base(file)]) == 1 {
			moved = append(moved, file)
		} else if len(renamed) < mostRenamed {
			renamed = append(renamed, file)
		}
	}
	old := read(slices.Concat(moved, renamed))
	follow := func(from, to string) {
		if f, ok := old[from]; ok && v.files[to].isNew {
			f.path = from
			v.files[to], v.deleted = f, slices.DeleteFunc(v.deleted, func(file string) bool { return file == from })
		}
	}
	for _, from := range moved {
		follow(from, byName[path.Base(from)][0])
	}
	added = slices.DeleteFunc(added, func(file string) bool { return !v.files[file].isNew })
	lines := map[string]map[string]bool{}
	for _, from := range renamed {
		was, best, most := linesOf(string(old[from].data)), "", 0.5
		for _, to := range added[:min(len(added), mostRenamed)] {
			if lines[to] == nil {
				lines[to] = linesOf(p.Index.Text(to))
			}
			if share := shared(was, lines[to]); share >= most && path.Ext(from) == path.Ext(to) {
				best, most = to, share
			}
		}
		follow(from, best)
	}
}

func linesOf(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); len(line) > 1 {
			lines[line] = true
		}
	}
	return lines
}

// shared returns the share of the larger set that the other holds too.
func shared(a, b map[string]bool) float64 {
	both := 0
	for line := range a {
		if b[line] {
			both++
		}
	}
	return float64(both) / float64(max(len(a), len(b), 1))
}

// member names an element within its file, whatever the package and the file's own class are called.
type member struct {
	class, signature string
	ordinal          int
}

func memberOf(e *code.Element, file string) member {
	own, key := strings.TrimSuffix(path.Base(file), path.Ext(file)), e.Key()
	m := member{key.Class[strings.LastIndexByte(key.Class, '.')+1:], key.Signature, key.Ordinal}
	if rest, ok := strings.CutPrefix(m.class, own); ok && (rest == "" || rest[0] == '$') {
		m.class = rest
	}
	if rest, ok := strings.CutPrefix(m.signature, own); ok && (rest == "" || rest[0] == '(') {
		m.signature = rest
	}
	return m
}
