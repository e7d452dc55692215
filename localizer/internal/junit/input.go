package junit

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// input is a window on UTF-8 text, which can pass over any amount of it in constant memory.
type input struct {
	r        io.Reader
	buf      []byte
	pos, end int
	eof      bool
	// lines counts the line breaks that have left the window.
	lines int
	// err is the first error. Once it is set, the input has no more to give.
	err error
}

func (in *input) fail(err error) {
	if in.err == nil {
		in.err = err
	}
}

func (in *input) line() int {
	return 1 + in.lines + bytes.Count(in.buf[:in.pos], []byte("\n"))
}

// peek returns the unread bytes of the window: at least n, unless the input ends first.
func (in *input) peek(n int) []byte {
	for in.end-in.pos < n && !in.eof && in.err == nil {
		in.lines = in.line() - 1
		in.pos, in.end = 0, copy(in.buf, in.buf[in.pos:in.end])
		read, err := in.r.Read(in.buf[in.end:])
		in.end += read
		if in.eof = errors.Is(err, io.EOF); !in.eof {
			in.fail(err)
		}
	}
	if in.err != nil {
		return nil
	}
	return in.buf[in.pos:in.end]
}

// accept passes over s if it comes next.
func (in *input) accept(s string) bool {
	data := in.peek(len(s))
	if len(data) < len(s) || string(data[:len(s)]) != s {
		return false
	}
	in.pos += len(s)
	return true
}

func (in *input) skipSpace() {
	for in.accept(" ") || in.accept("\n") || in.accept("\r") || in.accept("\t") {
		continue
	}
}

// through copies the text before end to out, as it is, and passes over end.
func (in *input) through(end string, out *clip) {
	for {
		data := in.peek(len(end))
		if len(data) < len(end) {
			in.fail(io.ErrUnexpectedEOF)
			return
		}
		if i := bytes.Index(data, []byte(end)); i >= 0 {
			out.write(data[:i])
			in.pos += i + len(end)
			return
		}
		n := len(data) - len(end) + 1
		out.write(data[:n])
		in.pos += n
	}
}

// characters copies the text before end to out, with references replaced, and passes over end.
func (in *input) characters(end byte, out *clip) {
	for {
		data := in.peek(1)
		if len(data) == 0 {
			in.fail(io.ErrUnexpectedEOF)
			return
		}
		// A short view keeps the search for end linear in text that is full of references.
		data = data[:min(len(data), 512)]
		data, _, found := bytes.Cut(data, []byte{end})
		if i := bytes.IndexByte(data, '&'); i >= 0 && out != nil {
			out.write(data[:i])
			in.pos += i
			in.reference(out)
			continue
		}
		out.write(data)
		in.pos += len(data)
		if found {
			in.pos++
			return
		}
	}
}

var predefined = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}

const maxReferenceBytes = 16

// reference replaces a character reference or a predefined entity. Any other "&" stays as it is.
func (in *input) reference(out *clip) {
	data := in.peek(2 * maxReferenceBytes)
	if len(data) == 0 {
		return
	}
	r, size := parseReference(data)
	// Some writers spell an emoji as two references, one for each surrogate.
	if utf16.IsSurrogate(r) {
		low, lowSize := parseReference(data[size:])
		if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
			size += lowSize
		}
	}
	var encoded [utf8.UTFMax]byte
	out.write(utf8.AppendRune(encoded[:0], r))
	in.pos += size
}

func parseReference(data []byte) (r rune, size int) {
	body, _, found := bytes.Cut(data[:min(len(data), maxReferenceBytes)], []byte(";"))
	name, isReference := bytes.CutPrefix(body, []byte("&"))
	if !found || !isReference {
		return '&', 1
	}
	if r, ok := predefined[string(name)]; ok {
		return r, len(body) + 1
	}
	digits, isNumber := bytes.CutPrefix(name, []byte("#"))
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hex, 16
	}
	if n, err := strconv.ParseUint(string(digits), base, 21); isNumber && err == nil {
		return rune(n), len(body) + 1
	}
	return '&', 1
}
