package junit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

var rebreak = strings.NewReplacer("\tat ", "\n\tat ", ")\t... ", ")\n\t... ", ")Caused by: ", ")\nCaused by: ", " moreCaused by: ", " more\nCaused by: ")

// failure builds a failure from whichever of its parts the report gives, for a test of testClass.
func (p *parser) failure(testClass, class, message, trace string) *testrun.Failure {
	class, message, trace = strings.TrimSpace(class), strings.TrimSpace(message), strings.TrimSpace(trace)
	// A report that was reformatted may have lost the line breaks between frames.
	if strings.Contains(trace, ")\tat ") {
		trace = rebreak.Replace(trace)
	}
	// Some writers put the whole trace in the message.
	if !hasFrame(trace) && hasFrame(message) {
		trace, message = message, ""
	}
	chain, complete := parseStack(trace, message, p.frame)
	first := &chain[0]
	// Surefire 2 cuts the trace at a colon to get the type, and so may give more than a class.
	if strings.ContainsAny(class, " \n") && first.Type != "" {
		class = ""
	}
	first.Type = cmp.Or(class, first.Type)
	// Gradle's message starts with the class.
	if rest, ok := strings.CutPrefix(message, first.Type); ok && first.Type != "" && (rest == "" || rest[0] == ':') && first.Message != message {
		message = strings.TrimPrefix(rest, ":")
	}
	first.Message = cmp.Or(message, first.Message)
	placeSoftFailure(chain, testClass)

	whole := chain
	chain = slices.Clone(ends(chain, maxChain))
	first = &chain[0]
	for i, t := range chain {
		chain[i] = testrun.Throwable{Type: p.intern(t.Type), Message: p.keep(t.Message), Frames: p.keepFrames(t.Frames)}
		p.spend(int(unsafe.Sizeof(t)))
	}
	if !complete || cutAmongFrames(trace) || losesFrames(whole, chain) {
		p.clippedFailures++
	}
	return &testrun.Failure{
		Type: first.Type, Message: first.Message, Stack: p.keepStack(trace), Feature: p.intern(featureOf(trace)), Chain: p.pool.chain(chain),
	}
}

// stepFrame matches the frame that Cucumber makes up for a step, whose class may not survive encoding.
var stepFrame = regexp.MustCompile(`(?m)^\s*at [^\x00-\x3e\x40-\x7f]+\..*\(([^()]*\.feature):\d+\)\s*$`)

func featureOf(trace string) string {
	if !strings.Contains(trace, ".feature:") {
		return ""
	}
	if match := stepFrame.FindStringSubmatch(trace); match != nil {
		return match[1]
	}
	return ""
}

// frame is parseFrame for a line that has most likely been seen before.
func (p *parser) frame(line string) (testrun.Frame, bool) {
	frame, ok := p.pool.frames[line]
	if !ok && strings.HasPrefix(line, "at ") {
		// The frame's names point into the line, which must not hold on to the whole trace.
		line = strings.Clone(line)
		if frame, ok = parseFrame(line); ok {
			p.pool.frames[line] = frame
			p.spend(len(line) + int(unsafe.Sizeof(frame)))
		}
	}
	return frame, ok
}

// clipsFrames reports whether the file has cost so much that further failures lose frames.
func (p *parser) clipsFrames() bool { return p.kept > clipFramesAfterBytes }

func (p *parser) keepFrames(frames []testrun.Frame) []testrun.Frame {
	if p.clipsFrames() {
		frames = frames[:min(len(frames), clippedFrames)]
	}
	frames, added := p.pool.stack(ends(frames, maxFrames))
	if added {
		p.spend(len(frames) * int(unsafe.Sizeof(testrun.Frame{})))
	}
	return frames
}

// keep returns the part of a message or of output that a failure keeps.
func (p *parser) keep(s string) string {
	return p.keepWithin(shorten(s, maxTextBytes), &p.keptText, clipTextsAfterBytes, clippedTextBytes)
}

// keepStack returns a trace's text from its first frame or cause on. Before that stands the
// message, which is often all that differs between failures.
func (p *parser) keepStack(trace string) string {
	trace = shorten(trace, maxStackBytes)
	for line := range strings.Lines(trace) {
		if text := strings.TrimSpace(line); strings.HasPrefix(text, "at ") || strings.HasPrefix(text, "Caused by") {
			break
		}
		trace = trace[len(line):]
	}
	return p.keepWithin(trace, &p.pool.stackTextBytes, clipStacksAfterBytes, clippedStackBytes)
}

// keepWithin interns s, and counts it as used if it is new. Past the budget a new text is clipped.
func (p *parser) keepWithin(s string, used *int, budget, clipped int) string {
	if shared, ok := p.pool.texts[s]; ok {
		return shared
	}
	if *used > budget {
		s = shorten(s, clipped)
	}
	*used += len(s)
	return p.intern(s)
}

// ends returns at most limit elements of s, taken from its start and its end.
func ends[T any](s []T, limit int) []T {
	if len(s) <= limit {
		return slices.Clip(s)
	}
	return slices.Concat(s[:limit/2], s[len(s)-limit/2:])
}
