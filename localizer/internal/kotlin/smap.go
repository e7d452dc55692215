package kotlin

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Inlined code has line numbers past the end of its file. The SMAP of its class (JSR 45) says what
// they stand for.

// compiledFile is what this package keeps of a file.
type compiledFile struct {
	lines int
	// maps holds a lineMap for each classFile that has been read.
	maps sync.Map
}

// classFile is a class in a folder or a jar, at one time.
type classFile struct {
	place, name string
	modified    time.Time
}

// lineMap leads from made-up lines to the inline functions that they came from, and to the calls of those.
type lineMap struct{ origins, calls stratum }

type stratum []lineRange

// lineRange maps count lines, each to step lines from first on.
type lineRange struct {
	sourceLine
	count, first, step int
}

type sourceLine struct {
	file, class string
	line        int
}

func (s stratum) at(line int) (sourceLine, bool) {
	for _, r := range s {
		if line >= r.first && line < r.first+r.count*r.step {
			r.line += (line - r.first) / r.step
			return r.sourceLine, true
		}
	}
	return sourceLine{}, false
}

// outputs are where Maven, Gradle and IntelliJ put a module's classes.
var outputs = []string{"target/classes", "target/test-classes", "build/classes/kotlin/*", "build/classes/kotlin/*/*", "out/*/classes"}

// lineMap reads the class where it was loaded from, or else the newest that the module's build has left.
func (f *compiledFile) lineMap(module string, symbol code.Symbol) lineMap {
	name := strings.ReplaceAll(symbol.Class, ".", "/") + ".class"
	var found classFile
	look := func(place string) {
		info, err := os.Stat(place)
		if err == nil && info.IsDir() {
			info, err = fs.Stat(os.DirFS(place), name)
		}
		if err == nil && (found.place == "" || info.ModTime().After(found.modified)) {
			found = classFile{place, name, info.ModTime()}
		}
	}
	if look(symbol.Origin); found.place == "" {
		for _, pattern := range outputs {
			folders, _ := fs.Glob(os.DirFS(module), pattern)
			for _, folder := range folders {
				look(filepath.Join(module, folder))
			}
		}
	}
	if found.place == "" {
		return lineMap{}
	}
	known, ok := f.maps.Load(found)
	if !ok {
		known, _ = f.maps.LoadOrStore(found, parseSMAP(found.smap()))
	}
	return known.(lineMap)
}

// smap returns "" if the class has none, or cannot be read.
func (c classFile) smap() string {
	place := os.DirFS(c.place)
	if jar, err := zip.OpenReader(c.place); err == nil {
		defer jar.Close()
		place = jar
	}
	data, _ := fs.ReadFile(place, c.name)
	// The attribute comes after the constants and the code, and starts with its length.
	at := bytes.LastIndex(data, []byte("SMAP\n"))
	if at < 4 {
		return ""
	}
	return string(data[at:min(int64(len(data)), int64(at)+int64(binary.BigEndian.Uint32(data[at-4:])))])
}

var lineInfo = regexp.MustCompile(`^(\d+)(?:#(\d+))?(?:,(\d+))?:(\d+)(?:,(\d+))?$`)

func parseSMAP(text string) (m lineMap) {
	number := func(digits string) int {
		n, _ := strconv.Atoi(cmp.Or(digits, "1"))
		return n
	}
	into, files, file := &m.origins, map[string]sourceLine{}, ""
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line == "*S KotlinDebug" {
			into = &m.calls
		} else if entry, ok := strings.CutPrefix(line, "+ "); ok && i+1 < len(lines) {
			id, name, _ := strings.Cut(entry, " ")
			files[id] = sourceLine{file: name, class: strings.ReplaceAll(lines[i+1], "/", ".")}
		} else if match := lineInfo.FindStringSubmatch(line); match != nil {
			file = cmp.Or(match[2], file)
			r := lineRange{files[file], number(match[3]), number(match[4]), number(match[5])}
			r.line = number(match[1])
			*into = append(*into, r)
		}
	}
	return m
}
