package build

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
)

// DescribeCopy says how large the copy for re-runs is or would be, and what it leaves out. It copies nothing.
func (p *Project) DescribeCopy(ctx context.Context) (string, error) {
	var total size
	var leftOut []string
	for _, u := range p.units {
		m, err := newMirror(u)
		if err != nil {
			return "", err
		}
		if err := m.layOut(); err != nil {
			return "", err
		}
		c, err := m.scan(ctx, p.Args)
		if err != nil {
			return "", err
		}
		c.top.walk(func(n *node) {
			if n.link == "" && !n.info.IsDir() {
				total = total.plus(size{n.info.Size(), 1})
			}
		})
		leftOut = appendNew(leftOut, c.leftOut...)
	}
	text := fmt.Sprintf("%s in %d files, for re-runs", byteText(total.bytes), total.files)
	if len(leftOut) == 0 {
		return text, nil
	}
	sizes, exact := map[string]int64{}, map[string]bool{}
	for _, path := range leftOut {
		sizes[path], exact[path] = measure(ctx, path, max(1000, 200_000/len(leftOut)))
	}
	slices.SortStableFunc(leftOut, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	return text + "\nleft out, but for files that the project names: " + listOf(leftOut, 8, func(path string) string {
		amount := byteText(sizes[path])
		if !exact[path] {
			amount = "over " + amount
		}
		return fmt.Sprintf("%s (%s)", pathText(resolved(p.Root), path), amount)
	}), ctx.Err()
}

// leftOutNote tells of what the copy lacks, since a test that needs it ends differently.
func (m *mirror) leftOutNote() []string {
	if len(m.leftOut) == 0 {
		return nil
	}
	return []string{"The tests ran in a copy of the project that lacks all or part of " +
		listOf(m.leftOut, 3, func(path string) string { return pathText(m.dir, path) }) +
		". If a test needs that, trace it in place with `agentfl-lsp run`."}
}

// measure adds up the files at path, and reports whether it saw all within the limit of entries.
func measure(ctx context.Context, path string, limit int) (bytes int64, all bool) {
	_ = filepath.WalkDir(resolved(path), func(_ string, entry fs.DirEntry, err error) error {
		if limit--; limit < 0 || ctx.Err() != nil {
			return fs.SkipAll
		}
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes, limit >= 0
}

func pathText(dir, path string) string {
	return safe.Line(filepath.ToSlash(cmp.Or(relativePath(dir, path), path)), 100)
}

func listOf(paths []string, most int, text func(string) string) string {
	var names []string
	for _, path := range paths[:min(len(paths), most)] {
		names = append(names, text(path))
	}
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(paths)-most)
	}
	return strings.Join(names, ", ")
}

func byteText(n int64) string {
	switch {
	case n >= 1<<30:
		return fmt.Sprintf("%.1f GB", float64(n)/(1<<30))
	case n >= 1<<20:
		return fmt.Sprintf("%d MB", (n+1<<19)>>20)
	}
	return fmt.Sprintf("%d KB", (n+1023)>>10)
}
