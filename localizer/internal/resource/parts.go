package resource

import (
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// nameLimit is the most characters of a line that stand for its name.
const nameLimit = 50

var (
	xmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)
	// onlyClosing matches a line that holds nothing but closing tags and brackets.
	onlyClosing = regexp.MustCompile(`^(\s|</[\w:.-]+>|[\])},;])*$`)
	propertyKey = regexp.MustCompile(`^\s*((?:\\.|[^\s=:\\])+)`)
	yamlKey     = regexp.MustCompile(`^([\s-]*)["']?([^\s:"'#][^:"']*)["']?:(\s|$)`)
	pomBlock    = regexp.MustCompile(`<(dependency|parent)>`)
	artifactID  = regexp.MustCompile(`<artifactId>\s*([^<\s]+)`)
)

// commentStarts gives what starts a line of comment, by the file's extension.
var commentStarts = map[string][]string{
	".properties": {"#", "!"}, ".yml": {"#"}, ".yaml": {"#"}, ".toml": {"#"}, ".conf": {"#", "//"}, ".config": {"#"}, ".feature": {"#"},
	".sql": {"--"}, ".gradle": {"//"}, ".kts": {"//"}, ".js": {"//"},
}

// cut makes an element of each setting and each dependency, and else of each line that says anything.
func (f *File) cut() (parts []*code.Element) {
	if f.IsSource() {
		return nil
	}
	lines := strings.Split(xmlComment.ReplaceAllStringFunc(f.Text, func(comment string) string {
		return strings.Repeat("\n", strings.Count(comment, "\n"))
	}), "\n")
	extension := path.Ext(f.Path)
	var keys keyPath
	for i := 0; i < len(lines); i++ {
		if isBlank(lines[i], commentStarts[extension]) {
			continue
		}
		first, name := i, ""
		switch {
		case extension == ".properties":
			if key := propertyKey.FindStringSubmatch(lines[i]); key != nil {
				name = key[1]
			}
			for strings.HasSuffix(lines[i], `\`) && i+1 < len(lines) {
				i++
			}
		case extension == ".yml" || extension == ".yaml":
			name = keys.enter(lines[i])
		case f.Build && pomBlock.MatchString(lines[i]):
			for end := "</" + pomBlock.FindStringSubmatch(lines[i])[1] + ">"; !strings.Contains(lines[i], end) && i+1 < len(lines); {
				i++
			}
			if id := artifactID.FindStringSubmatch(strings.Join(lines[first:i+1], "")); id != nil {
				name = id[1]
			}
		}
		parts = append(parts, f.Span(first+1, i+1, name))
	}
	return parts
}

func isBlank(line string, commentStarts []string) bool {
	line = strings.TrimSpace(line)
	for _, start := range commentStarts {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return onlyClosing.MatchString(line)
}

// Span makes a new element of some lines. With no name, it is named by the first, less its secrets.
func (f *File) Span(from, to int, name string) *code.Element {
	lines := f.lines()
	from = min(max(from, 1), len(lines))
	line := strings.TrimRightFunc(lines[from-1], unicode.IsSpace)
	text := strings.TrimLeftFunc(line, unicode.IsSpace)
	if name == "" {
		name = shorten(secret.MaskSetting(text))
	}
	e := &code.Element{
		Kind: code.KindResource, Path: f.Path, Class: f.Class, Name: name,
		StartLine: from, Line: from, EndLine: min(max(to, from), len(lines)), Column: len(line) - len(text), EndColumn: len(line),
	}
	if f.Build {
		e.Kind = code.KindBuild
	}
	return e
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > nameLimit {
		return string(runes[:nameLimit-1]) + "…"
	}
	return text
}

// keyPath holds the keys of YAML that a line lies under.
type keyPath struct {
	keys    []string
	indents []int
}

// enter moves to a line, and returns its dotted key, or that of the list which it belongs to.
func (p *keyPath) enter(line string) string {
	if match := yamlKey.FindStringSubmatch(line); match != nil {
		depth := len(p.keys)
		for depth > 0 && p.indents[depth-1] >= len(match[1]) {
			depth--
		}
		p.keys, p.indents = append(p.keys[:depth], match[2]), append(p.indents[:depth], len(match[1]))
	}
	return strings.Join(p.keys, ".")
}
