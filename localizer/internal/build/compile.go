package build

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agentfl/agentfl-lsp/internal/safe"
)

const maxCompileErrors = 20

// Each pattern gives a path, a line, a column and a message; the last two may be empty.
var compileFormats = []*regexp.Regexp{
	regexp.MustCompile(`^\[ERROR\] (\S.*?\.(?:java|kt|groovy)):\[(\d+)(?:,(-?\d+))?\] ?(?:error: )?(.*)`), // any compiler under Maven
	regexp.MustCompile(`^(\S.*?\.java):(\d+):() error: (.*)`),                                             // javac
	regexp.MustCompile(`^(?:\[ERROR\] )?\d+\. ERROR in (.*?\.java) \(at line (\d+)\)()()`),                // ecj
	regexp.MustCompile(`^(?:\[ERROR\]|e:) (\S.*?\.kts?):(\d+):(\d+):? (.*)`),                              // Kotlin
	regexp.MustCompile(`^(?:\[ERROR\]|e:) (\S.*?\.kts?): \((\d+), (\d+)\):? (.*)`),                        // older Kotlin
}

var (
	caret  = regexp.MustCompile(`^\s*\^+$`)
	symbol = regexp.MustCompile(`^\s+symbol\s*:\s+(.+)`)
)

// compileLog gathers the errors in a compiler's output.
type compileLog struct {
	errors []CompileError
	// quotes holds the first lines of the first errors.
	quotes []string
	// open counts the lines that may still belong to the last error.
	open       int
	afterCaret bool
}

// add reads a line, and reports whether it starts an error.
func (c *compileLog) add(line string) bool {
	for _, format := range compileFormats {
		if match := format.FindStringSubmatch(line); match != nil {
			if len(c.quotes) < 3 {
				c.quotes = appendNew(c.quotes, strings.TrimPrefix(line, "[ERROR] "))
			}
			c.open, c.afterCaret = 0, false
			if len(c.errors) < 2*maxCompileErrors { // Maven prints each twice
				row, _ := strconv.Atoi(match[2])
				column, _ := strconv.Atoi(match[3]) // absent gives 0
				c.errors, c.open = append(c.errors, CompileError{filePath(match[1]), row, max(column, 0), match[4]}), 3
			}
			return true
		}
	}
	if c.open > 0 {
		c.open--
		c.extend(&c.errors[len(c.errors)-1], strings.TrimPrefix(line, "[ERROR] "))
	}
	return false
}

// extend takes from a later line what the error's first did not tell.
func (c *compileLog) extend(e *CompileError, line string) {
	switch match := symbol.FindStringSubmatch(line); {
	case match != nil:
		e.Message, c.open = e.Message+": "+match[1], 0
	case caret.MatchString(line):
		// ecj, whose message comes last, drops the line's indentation.
		if c.afterCaret = true; e.Column == 0 && e.Message != "" {
			e.Column = utf8.RuneCountInString(line[:strings.IndexByte(line, '^')]) + 1
		}
	case c.afterCaret && e.Message == "":
		e.Message, c.open = strings.TrimSpace(line), 0
	}
}

// list returns the distinct errors with the user's paths. Relative ones start at dir.
func (c *compileLog) list(dir string) (all []CompileError) {
	for _, e := range c.errors {
		if !filepath.IsAbs(e.Path) {
			e.Path = filepath.Join(dir, e.Path)
		}
		e.Path, e.Message = Original(e.Path), safe.Line(e.Message, 300)
		if len(all) < maxCompileErrors && !slices.Contains(all, e) {
			all = append(all, e)
		}
	}
	return all
}

// filePath reads a path that may be a file URL or, as Maven has it on Windows, /C:/like/this.
func filePath(text string) string {
	if rest, ok := strings.CutPrefix(text, "file://"); ok {
		if text = rest; strings.Contains(rest, "%") {
			if plain, err := url.PathUnescape(rest); err == nil {
				text = plain
			}
		}
	}
	if text != "" && filepath.VolumeName(text[1:]) != "" {
		text = text[1:]
	}
	return filepath.Clean(text)
}
