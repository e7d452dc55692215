package render

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf16"
)

// sarifFiles names a result's files as code scanning does.
type sarifFiles struct {
	sources
	// dir is the workspace, and prefix its path from the root of its repository.
	dir, prefix string
	hashes      map[string][]string
}

func newSARIFFiles(src sources, dir string) *sarifFiles {
	files := &sarifFiles{sources: src, dir: dir, hashes: map[string][]string{}}
	if dir == "" {
		return files
	}
	dir, _ = filepath.Abs(dir) // It was found when the result was made.
	if plain, err := filepath.EvalSymlinks(dir); err == nil {
		dir = plain
	}
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			files.prefix = strings.Trim(filepath.ToSlash(dir[len(top):]), "/")
			break
		}
	}
	return files
}

func (f *sarifFiles) fromRoot(name string) string { return path.Join(f.prefix, name) }

func (f *sarifFiles) place(name string, region object) object {
	parts := strings.Split(f.fromRoot(name), "/")
	for i, part := range parts {
		// A colon in the first part would read as a scheme.
		parts[i] = strings.ReplaceAll(url.PathEscape(part), ":", "%3A")
	}
	return object{"artifactLocation": object{"uri": strings.Join(parts, "/"), "uriBaseId": "%SRCROOT%"}, "region": region}
}

// withLineHash adds the fingerprint by which GitHub knows an alert again, if the source is at hand.
func (f *sarifFiles) withLineHash(fingerprints object, name string, line int) object {
	if text, known := f.texts[name]; known && f.hashes[name] == nil {
		// GitHub hashes the file's own bytes, which a byte order mark or another encoding sets apart.
		if data, err := os.ReadFile(filepath.Join(f.dir, name)); f.dir != "" && err == nil {
			if raw := strings.ReplaceAll(string(data), "\r\n", "\n"); strings.Count(raw, "\n") == strings.Count(text, "\n") {
				text = raw
			}
		}
		f.hashes[name] = lineHashes(text)
	}
	if 1 <= line && line <= len(f.hashes[name]) {
		fingerprints["primaryLocationLineHash"] = f.hashes[name][line-1]
	}
	return fingerprints
}

// lineHashes gives each line the value that GitHub's upload action would: a hash of the next 100
// UTF-16 units but spaces and tabs, and a count that tells equal hashes apart.
func lineHashes(text string) (hashes []string) {
	const window, base, end = 100, 37, 0xffff
	units := utf16.Encode([]rune(strings.NewReplacer(" ", "", "\t", "").Replace(text)))
	units = append(units, end)
	count, seen := len(units), map[uint64]int{}
	units = append(units, make([]uint16, window)...)
	for i := range count {
		if i == 0 || units[i-1] == '\n' {
			var hash uint64
			for _, unit := range units[i : i+window] {
				hash = hash*base + uint64(unit)
			}
			seen[hash]++
			hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
		}
	}
	return hashes
}
