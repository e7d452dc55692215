package patch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Parse reads a unified diff of the files under root. As with git apply, a hunk may have moved.
func Parse(root, diff string) (change code.Change, err error) {
	files, _, err := gitdiff.Parse(strings.NewReader(strings.ReplaceAll(strings.TrimPrefix(diff, byteOrderMark), "\r\n", "\n")))
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, errors.New("it holds no unified diff")
	}
	for _, f := range files {
		hunks, err := hunksOf(root, f)
		if err != nil {
			return nil, err
		}
		if len(hunks) > 0 && len(change.In(hunks[0].Path)) > 0 {
			return nil, fmt.Errorf("it changes %s twice", hunks[0].Path)
		}
		change = append(change, hunks...)
	}
	return change, nil
}

func hunksOf(root string, f *gitdiff.File) (code.Change, error) {
	from, to := nameIn(root, f.OldName), nameIn(root, f.NewName)
	for _, name := range []string{from, to} {
		if name != "" && !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s lies outside the project", name)
		}
	}
	switch {
	case f.IsBinary:
		return nil, fmt.Errorf("its change to %s is not text", to)
	case f.IsDelete:
		return code.Change{{Path: from, Whole: true, Gone: true}}, nil
	}
	var text string
	if !f.IsNew {
		data, err := os.ReadFile(filepath.Join(root, from))
		if err != nil {
			return nil, err
		}
		text = strings.ReplaceAll(strings.TrimPrefix(string(data), byteOrderMark), "\r\n", "\n")
	}
	hunks, err := place(to, text, f.TextFragments)
	if err != nil || !f.IsNew && from == to {
		return hunks, err
	}
	whole := code.Change{{Path: to, Whole: true, Data: []byte(hunks.Apply(to, text))}}
	if f.IsRename {
		whole = append(whole, code.Hunk{Path: from, Whole: true, Gone: true})
	}
	return whole, nil
}

// nameIn drops the a/ or b/ that the parser leaves in a diff with no git header.
func nameIn(root, name string) string {
	if first, rest, _ := strings.Cut(name, "/"); first == "a" || first == "b" {
		if _, err := os.Stat(filepath.Join(root, name)); err != nil {
			return rest
		}
	}
	return name
}

func place(path, text string, fragments []*gitdiff.TextFragment) (change code.Change, err error) {
	lines, done := code.Lines(text), 0
	for _, f := range fragments {
		var old, now []string
		for _, line := range f.Lines {
			if line.Old() {
				old = append(old, line.Line)
			}
			if line.New() {
				now = append(now, line.Line)
			}
		}
		stated, at := int(f.OldPosition)-min(len(old), 1), -1
		for i := done; i+len(old) <= len(lines); i++ {
			if (at < 0 || i-stated < stated-at) && slices.EqualFunc(lines[i:i+len(old)], old, sameLine) {
				at = i
			}
		}
		if at < 0 {
			return nil, fmt.Errorf("%s does not hold the lines of the hunk at line %d", path, f.OldPosition)
		}
		for _, h := range Between(path, strings.Join(old, ""), strings.Join(now, "")) {
			h.At += at
			change = append(change, h)
		}
		done = at + len(old)
	}
	return change, nil
}
