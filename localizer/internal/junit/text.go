package junit

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// signatures are first bytes that settle the encoding, whatever the file declares.
var signatures = []struct {
	prefix   string
	encoding encoding.Encoding
}{
	{"\xef\xbb\xbf", encoding.Nop},
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.UseBOM)},
	{"<\x00\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)},
	{"\x00\x00\x00<", utf32.UTF32(utf32.BigEndian, utf32.UseBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
	{"<\x00", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{"\x00<", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
	{"\x4c\x6f\xa7\x94", charmap.CodePage1047},
}

var (
	declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)["']`)
	javaEncodingName = strings.NewReplacer("iso8859_", "iso-8859-", "ms125", "windows-125", "euc_", "euc-")
)

// decode returns r in UTF-8. If r declares an encoding that is not known, it also returns the name.
func decode(r io.Reader) (text io.Reader, unknown string) {
	in := bufio.NewReaderSize(r, 512)
	// The scanner meets a read error again.
	head, _ := in.Peek(512)
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s.prefix)) {
			return s.encoding.NewDecoder().Reader(in), ""
		}
	}
	match := declaredEncoding.FindSubmatch(head)
	if match == nil {
		return in, ""
	}
	name := javaEncodingName.Replace(strings.ToLower(string(match[1])))
	// A declaration that can be read byte by byte is not in UTF-16, whatever it says.
	if strings.HasPrefix(name, "utf") || strings.HasSuffix(name, "ascii") {
		return in, ""
	}
	enc, err := htmlindex.Get(name)
	if err != nil || enc == encoding.Replacement {
		enc, _ = ianaindex.IANA.Encoding(name)
	}
	if enc == nil {
		return in, string(match[1])
	}
	return enc.NewDecoder().Reader(in), ""
}

// elision stands for the middle of a text that was too long.
const elision = "\n[…]\n"

// clip collects a text of any length, and keeps its start and its end.
type clip struct {
	limit int
	data  []byte
	cut   bool
}

// write does nothing on a nil clip.
func (c *clip) write(p []byte) {
	if c == nil {
		return
	}
	c.data = append(c.data, p...)
	if len(c.data) > 2*c.limit {
		c.shrink()
	}
}

func (c *clip) shrink() {
	half := c.limit / 2
	c.data = append(c.data[:half], c.data[len(c.data)-half:]...)
	c.cut = true
}

func (c *clip) reset() *clip {
	c.data, c.cut = c.data[:0], false
	return c
}

func (c *clip) String() string {
	// A text that has lost its middle once keeps the rest.
	if !c.cut && len(c.data) <= c.limit+len(elision) {
		return clean(c.data)
	}
	c.shrink()
	head, tail := c.data[:c.limit/2], c.data[c.limit/2:]
	// Half a character would read as Windows-1252.
	for i := len(head) - 1; i >= max(0, len(head)-utf8.UTFMax); i-- {
		if !utf8.FullRune(head[i:]) {
			head = head[:i]
			break
		}
	}
	for i := 1; i < utf8.UTFMax && !utf8.RuneStart(tail[0]); i++ {
		tail = tail[1:]
	}
	return clean(head) + elision + clean(tail)
}

// shorten returns s without outer space, and without its middle if it is over limit.
func shorten(s string, limit int) string {
	if s = strings.TrimSpace(s); len(s) <= limit {
		return s
	}
	c := clip{limit: limit}
	c.write([]byte(s))
	return c.String()
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// clean gives valid UTF-8 with "\n" line ends. Bytes that are not UTF-8 are read as Windows-1252,
// which is what a report that names the wrong encoding most often holds.
func clean(data []byte) string {
	if !utf8.Valid(data) {
		var valid []byte
		for len(data) > 0 {
			r, size := utf8.DecodeRune(data)
			if r == utf8.RuneError && size == 1 {
				r = charmap.Windows1252.DecodeByte(data[0])
			}
			valid, data = utf8.AppendRune(valid, r), data[size:]
		}
		data = valid
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		return lineEnds.Replace(string(data))
	}
	return string(data)
}
