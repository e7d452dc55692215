package junit

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// thrown is a throwable while its trace is being read.
type thrown struct {
	testrun.Throwable
	header []string
	indent int
	// outer is the throwable that "... n more" takes its frames from.
	outer *thrown
	// suppressed is set for a suppressed exception and its causes.
	suppressed bool
}

var omittedFrames = regexp.MustCompile(`^\.\.\. ?(\d+) (more|common frames omitted)`)

// parseStack reads what Throwable.printStackTrace prints, and always gives at least one throwable.
// message is the exception's message, if known: frames that it quotes are not the exception's own.
// frameOf does the work of parseFrame. complete is unset if there are too many causes to read.
func parseStack(trace, message string, frameOf func(line string) (testrun.Frame, bool)) (chain []testrun.Throwable, complete bool) {
	head, rest := splitMessage(trace, message)
	current := &thrown{header: head}
	current.Frames = make([]testrun.Frame, 0, min(strings.Count(rest, "\n")+1, maxFrames))
	all := []*thrown{current}
	// path holds the latest throwable at each level of suppression.
	path := []*thrown{current}
	inHeader := true
	for line := range strings.Lines(rest) {
		line = strings.TrimRight(line, "\n")
		text := strings.TrimSpace(line)
		if frame, ok := frameOf(text); ok {
			current.Frames, inHeader = append(current.Frames, frame), false
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		cause, isCause := strings.CutPrefix(text, "Caused by: ")
		hidden, isSuppressed := strings.CutPrefix(text, "Suppressed: ")
		switch match := omittedFrames.FindStringSubmatch(text); {
		case match != nil:
			current.inherit(match[1])
			inHeader = false
		case isCause || isSuppressed && !inHeader:
			for len(path) > 1 && (path[len(path)-1].indent > indent || isSuppressed && path[len(path)-1].indent == indent) {
				path = path[:len(path)-1]
			}
			outer := path[len(path)-1]
			current, inHeader = &thrown{header: []string{cause}, indent: indent, outer: outer, suppressed: outer.suppressed}, true
			if isSuppressed {
				current.header[0], current.suppressed = hidden, true
				path = append(path, current)
			}
			path[len(path)-1] = current
			if all = append(all, current); len(all) > 8*maxChain {
				return chainOf(all), false
			}
		case inHeader:
			current.header = append(current.header, line)
		}
	}
	return chainOf(all), true
}

// splitMessage parts a trace after its message, if the trace starts with it and has frames after it.
func splitMessage(trace, message string) (head []string, rest string) {
	before, after, found := strings.Cut(trace, message)
	class := strings.TrimSuffix(strings.TrimSpace(before), ":")
	if !found || !strings.Contains(message, "\n") || class != "" && !testrun.IsClassName(class) || !hasFrame(after) {
		return nil, trace
	}
	end, rest, _ := strings.Cut(after, "\n")
	return []string{before + message + end}, rest
}

func (t *thrown) inherit(count string) {
	n, err := strconv.Atoi(count)
	if err != nil || t.outer == nil || len(t.Frames) > maxFrames {
		return
	}
	outer := t.outer.Frames
	t.Frames = append(t.Frames, outer[len(outer)-min(n, len(outer), maxFrames):]...)
}

func chainOf(all []*thrown) []testrun.Throwable {
	var chain []testrun.Throwable
	for _, t := range all {
		t.Type, t.Message = parseHeader(strings.Join(t.header, "\n"))
		// assertAll holds the real failures as suppressed exceptions.
		if !t.suppressed || strings.HasSuffix(all[0].Type, "MultipleFailuresError") {
			chain = append(chain, t.Throwable)
		}
	}
	return chain
}

// parseHeader splits "java.lang.Error: message". Text that names no class is all message.
func parseHeader(header string) (class, message string) {
	header = strings.TrimSpace(header)
	class, message = header, ""
	if i := strings.IndexAny(header, ":\n"); i >= 0 {
		class, message = header[:i], header[i+1:]
	}
	simple := class[strings.LastIndexByte(class, '.')+1:]
	isType := strings.HasSuffix(class, "Exception") || strings.HasSuffix(class, "Error") ||
		simple != class && strings.IndexFunc(simple, unicode.IsUpper) == 0
	if !isType || !testrun.IsClassName(class) {
		return "", header
	}
	return class, strings.TrimSpace(message)
}

func hasFrame(trace string) bool {
	for line := range strings.Lines(trace) {
		if _, ok := parseFrame(strings.TrimSpace(line)); ok {
			return true
		}
	}
	return false
}

var hiddenClass = regexp.MustCompile(`/(0x[0-9a-f]+|\d+)\.`)

// parseFrame reads "at loader/module@1/pkg.Class.method(File.java:12)".
func parseFrame(line string) (testrun.Frame, bool) {
	line, isFrame := strings.CutPrefix(line, "at ")
	opening, closing := strings.LastIndexByte(line, '('), strings.LastIndexByte(line, ')')
	// Logback and Log4j add the jar after a frame, in brackets.
	if !isFrame || opening < 0 || closing < opening || closing < len(line)-1 && !strings.HasSuffix(line, "]") {
		return testrun.Frame{}, false
	}
	name := strings.TrimLeft(line[:opening], " ")
	file, number, _ := strings.Cut(line[opening+1:closing], ":")
	if strings.ContainsAny(file+number, `/\:`) {
		return testrun.Frame{}, false
	}
	if strings.Contains(name, "$$Lambda") {
		name = hiddenClass.ReplaceAllString(name, ".")
	}
	// Kotlin's and Spock's method names hold spaces, and Spock's any mark after them.
	word, _, _ := strings.Cut(name, " ")
	start, dot := strings.LastIndexByte(word, '/')+1, strings.LastIndexByte(word, '.')
	if dot <= start || dot == len(name)-1 || strings.HasSuffix(name, " ") {
		return testrun.Frame{}, false
	}
	frame := testrun.Frame{Class: name[start:dot], Method: name[dot+1:]}
	// "Native Method" and "Unknown Source" name no file.
	if strings.Contains(file, ".") {
		frame.File = file
	}
	if n, err := strconv.ParseInt(number, 10, 32); err == nil && n > 0 {
		frame.Line = int(n)
	}
	return frame, true
}
