package jvm

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Limits on one file. docs/sources.md states them.
const (
	maxFileBytes = 5 << 20
	MaxNesting   = 500
)

var (
	errTooLarge = fmt.Errorf("it is larger than %d MB; split it", maxFileBytes>>20)
	// ErrTooDeep says why a file is not parsed.
	ErrTooDeep = fmt.Errorf("its brackets nest more than %d deep; flatten it", MaxNesting)
)

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > maxFileBytes {
		return nil, errTooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = buffer.ReadFrom(io.LimitReader(f, maxFileBytes+1))
	return buffer.Bytes(), err
}

// decode gives UTF-8 with "\n" line endings and no byte order mark. Java source does not declare
// its encoding, so what is not Unicode is read as Windows-1252, a superset of printable Latin-1.
func decode(data []byte) string {
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		data, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !utf8.Valid(data) {
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	// The parser takes a NUL for the end of the file. Java allows a Ctrl-Z there.
	return strings.TrimSuffix(strings.ReplaceAll(text, "\x00", " "), "\x1a")
}

// Hashes are FNV-1a. They are stored, so they must not differ between processes.
const (
	hashSeed  uint64 = 14695981039346656037
	hashPrime uint64 = 1099511628211
)

// hashText adds text to h, and marks where it ends.
func hashText(h uint64, text string) uint64 {
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * hashPrime
	}
	return (h ^ 0xff) * hashPrime
}

// Source is decoded text with its lines.
type Source struct {
	Text   string
	Starts []int32
	// hashes has one for each line, so that the many methods of one long line hash it once.
	hashes []uint64
}

func newSource(text string) *Source {
	count := strings.Count(text, "\n") + 1
	s := &Source{text, make([]int32, 0, count), make([]uint64, 0, count)}
	offset := 0
	for line := range strings.SplitSeq(text, "\n") {
		s.Starts = append(s.Starts, int32(offset))
		s.hashes = append(s.hashes, hashText(hashSeed, line))
		offset += len(line) + 1
	}
	return s
}

// Slice returns a part of the text.
func (s *Source) Slice(r Span) string { return s.Text[r.Start:r.End] }

// Line returns the line of an offset, counting from 1.
func (s *Source) Line(offset int32) int {
	line, _ := slices.BinarySearch(s.Starts, offset+1)
	return line
}

func (s *Source) lines(first, last int) string {
	end := len(s.Text)
	if last < len(s.Starts) {
		end = int(s.Starts[last]) - 1
	}
	return s.Text[s.Starts[first-1]:end]
}

func (s *Source) hashLines(first, last int) uint64 {
	h := hashSeed
	for _, line := range s.hashes[first-1 : last] {
		h = (h ^ h>>32 ^ line) * hashPrime
	}
	return h
}

func (s *Source) hash() uint64 { return s.hashLines(1, len(s.Starts)) }

// docText strips the markers from a /** */ comment or a run of /// comments.
func docText(comment string) string {
	marker := "/"
	if strings.HasPrefix(comment, "/*") {
		marker = "*"
		comment = strings.TrimRight(strings.TrimSuffix(comment[1:], "/"), "*")
	}
	lines := strings.Split(comment, "\n")
	for i, line := range lines {
		line = strings.TrimLeft(strings.TrimSpace(line), marker)
		lines[i] = strings.TrimPrefix(line, " ")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
