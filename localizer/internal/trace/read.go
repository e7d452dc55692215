package trace

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Read reads the files that the JVMs of a run wrote to the folder out. Of a file that is cut off
// or damaged it keeps the records before that point. If ctx ends, the error is ctx's.
func Read(ctx context.Context, out string) (*Set, error) {
	entries, err := os.ReadDir(out)
	if err != nil {
		return nil, fmt.Errorf("reading traces: %w", err)
	}
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), fileSuffix) {
			paths = append(paths, filepath.Join(out, entry.Name()))
		}
	}
	return ReadFiles(ctx, paths)
}

// ReadFiles is [Read] of these files. Where many tests fail, the first files get the detail.
func ReadFiles(ctx context.Context, paths []string) (*Set, error) {
	r := newReader()
	for _, path := range paths {
		if ctx.Err() != nil {
			break
		}
		if err := r.readFile(ctx, path); err != nil {
			r.warn("A trace file was left out: %v.", err)
		}
	}
	return r.set(ctx)
}

type reader struct {
	methods  map[Method]*method
	jvms     []*jvm
	quota    detailQuota
	leftOut  map[string][]string // subjects by reason
	untraced []string
	warnings []string
}

func newReader() *reader {
	return &reader{methods: map[Method]*method{}, quota: detailQuota{takenByClass: map[string]int{}}, leftOut: map[string][]string{}}
}

func (r *reader) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

func (r *reader) readFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	known := len(r.jvms)
	err = r.read(ctx, path, bufio.NewReaderSize(file, 64<<10), info.Size())
	for _, j := range r.jvms[known:] {
		*j.times = JVM{beganAt(path), info.ModTime()}
	}
	return err
}

// read takes in one JVM's file of the given size, a record at a time.
func (r *reader) read(ctx context.Context, path string, in io.Reader, size int64) error {
	var buffer []byte
	left := size
	next := func(n int64) ([]byte, error) {
		buffer = slices.Grow(buffer[:0], int(n))[:n]
		left -= n
		_, err := io.ReadFull(in, buffer)
		return buffer, err
	}
	start, err := next(min(size, int64(len(header))))
	if err != nil || !r.checkHeader(path, string(start)) {
		return err
	}
	j := newJVM()
	j.version1 = string(start) == header1
	r.jvms = append(r.jvms, j)
	for left > 0 && ctx.Err() == nil {
		offset := size - left
		head, err := next(min(left, recordHeadBytes))
		if err != nil {
			return err
		}
		if len(head) < recordHeadBytes || int64(binary.LittleEndian.Uint32(head[1:])) > left {
			r.warn("%s is cut off, so the last test of that JVM may lack its trace.", path)
			break
		}
		kind := head[0]
		fields, err := next(int64(binary.LittleEndian.Uint32(head[1:])))
		if err != nil {
			return err
		}
		d := decoder{data: fields}
		if r.record(j, kind, &d); d.bad {
			r.warn("%s is damaged at byte %d, so later tests lack their traces: run them again.", path, offset)
			break
		}
	}
	j.coverLists = nil
	return nil
}

// checkHeader reports whether records follow. A JVM that was killed at once leaves part of a header.
func (r *reader) checkHeader(path, start string) bool {
	switch {
	case strings.HasPrefix(header, start), strings.HasPrefix(header1, start), strings.HasPrefix(header2, start):
	case strings.HasPrefix(start, magic) && len(start) == len(header):
		r.warn("%s was written by another version of agentfl-lsp: run the tests again.", path)
	default:
		r.warn("%s is not a trace file: run the tests again.", path)
	}
	return start == header || start == header1 || start == header2
}

// untracedWarnings gives one warning for each reason.
func (r *reader) untracedWarnings() []string {
	var warnings []string
	for _, reason := range slices.Sorted(maps.Keys(r.leftOut)) {
		subjects := slices.Compact(slices.Sorted(slices.Values(r.leftOut[reason])))
		list := strings.Join(subjects[:min(3, len(subjects))], ", ")
		if len(subjects) > 3 {
			list += fmt.Sprintf(" and %d more", len(subjects)-3)
		}
		warnings = append(warnings, fmt.Sprintf("%s: %s.", reason, list))
	}
	return warnings
}
