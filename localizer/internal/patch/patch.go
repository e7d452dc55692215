// Package patch turns changes into files and unified diffs, and diffs into changes.
package patch

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"
	"golang.org/x/text/encoding/charmap"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

const (
	byteOrderMark = "\ufeff"
	noFile        = "/dev/null"
)

// Between returns the hunks that turn one text into another. Lines that are replaced one for one get
// a hunk each.
func Between(path, from, to string) (change code.Change) {
	old, now := code.Lines(from), code.Lines(to)
	for _, d := range lcs.DiffLines(old, now) {
		if d.End-d.Start != d.ReplEnd-d.ReplStart {
			change = append(change, code.Hunk{Path: path, At: d.Start, Old: old[d.Start:d.End], New: now[d.ReplStart:d.ReplEnd]})
			continue
		}
		for i := range d.End - d.Start {
			change = append(change, code.Hunk{Path: path, At: d.Start + i, Old: old[d.Start+i:][:1], New: now[d.ReplStart+i:][:1]})
		}
	}
	return change
}

// Files returns the content that a change gives the files under root, by path: nil for one that it
// removes. Each keeps its encoding and line endings.
func Files(root string, change code.Change) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, path := range change.Paths() {
		hunks := change.In(path)
		if hunks[0].Whole {
			if files[path] = nil; !hunks[0].Gone {
				files[path] = append([]byte{}, hunks[0].Data...)
			}
			continue
		}
		data, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			return nil, err
		}
		if files[path], err = apply(data, hunks); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return files, nil
}

func apply(data []byte, hunks code.Change) ([]byte, error) {
	body, marked := strings.CutPrefix(string(data), byteOrderMark)
	lines, crlf, unicode := code.Lines(body), bytes.Contains(data, []byte("\r\n")), utf8.Valid(data)
	for _, h := range slices.Backward(hunks) {
		end := h.At + len(h.Old)
		if end > len(lines) || !slices.EqualFunc(lines[h.At:end], h.Old, sameLine) {
			return nil, fmt.Errorf("line %d is not as it was when the change was made", h.At+1)
		}
		text := strings.Join(h.New, "")
		if crlf {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		if !unicode && utf8.ValidString(text) {
			var err error
			if text, err = charmap.Windows1252.NewEncoder().String(text); err != nil {
				return nil, fmt.Errorf("the file's encoding cannot hold the new line %d: %w", h.At+1, err)
			}
		}
		lines = slices.Replace(lines, h.At, end, text)
	}
	if marked {
		lines = slices.Insert(lines, 0, byteOrderMark)
	}
	return append([]byte{}, strings.Join(lines, "")...), nil
}

// sameLine compares what every encoding and kind of line ending spells alike.
func sameLine(a, b string) bool {
	plain := func(r rune) rune {
		if r == '\r' || r == '\n' || r >= utf8.RuneSelf {
			return -1
		}
		return r
	}
	return strings.Map(plain, a) == strings.Map(plain, b)
}

// Diff writes a change for a reader. text gives the files as the change knows them.
func Diff(change code.Change, text func(path string) string) string {
	var out strings.Builder
	for _, path := range change.Paths() {
		h, before := change.In(path)[0], text(path)
		after := change.Apply(path, before)
		if strings.ContainsRune(after, 0) || before == after {
			fmt.Fprintf(&out, "Binary files a/%[1]s and b/%[1]s differ\n", path)
			continue
		}
		out.WriteString(unified(path, before, after, h.Whole && before == "", h.Gone))
	}
	return out.String()
}

// Exact writes a change to the files under root as git apply takes it.
func Exact(root string, change code.Change) (string, error) {
	files, err := Files(root, change)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for _, path := range change.Paths() {
		before, err := os.ReadFile(filepath.Join(root, path))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(files[path], 0) >= 0 {
			return "", fmt.Errorf("%s is not text, so no diff can hold its change", path)
		}
		out.WriteString(unified(path, string(before), string(files[path]), err != nil, files[path] == nil))
	}
	return out.String(), nil
}

func unified(path, before, after string, isNew, gone bool) string {
	from, to := "a/"+path, "b/"+path
	if isNew {
		from = noFile
	} else if gone {
		to = noFile
	}
	// The edits are those of these two texts, so there is no error.
	diff, _ := udiff.ToUnified(from, to, before, udiff.Lines(before, after), udiff.DefaultContextLines)
	return diff
}

// Write makes a change to the files under root. It changes none unless it fits them all.
func Write(root string, change code.Change) error {
	files, err := Files(root, change)
	if err != nil {
		return err
	}
	for name, data := range files {
		path := filepath.Join(root, name)
		if data == nil {
			err = errors.Join(err, os.Remove(path))
		} else {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
		}
	}
	return err
}
