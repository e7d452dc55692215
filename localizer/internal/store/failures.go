package store

import "github.com/agentfl/agentfl-lsp/localizer/internal/testrun"

// packer returns a function that moves a failure's stacks to the tables, which hold each once, since
// thousands of failures may share one. It adds to parts the places of the failure's stack, of its
// output, and then of the frames of each throwable. The failure may be nil.
func packer(frames *[][]testrun.Frame, texts *[]string) func(*testrun.Failure, []int32) (*testrun.Failure, []int32) {
	*frames = [][]testrun.Frame{nil}
	textID := numbering(texts, func(text string) string { return text })
	// Equal lists of frames share their memory.
	frameIDs := map[*testrun.Frame]int32{}
	framesID := func(list []testrun.Frame) int32 {
		if len(list) == 0 {
			return 0
		}
		if id := frameIDs[&list[0]]; len((*frames)[id]) != len(list) {
			frameIDs[&list[0]], *frames = int32(len(*frames)), append(*frames, list)
		}
		return frameIDs[&list[0]]
	}
	return func(failure *testrun.Failure, parts []int32) (*testrun.Failure, []int32) {
		if failure == nil {
			return nil, parts
		}
		f := *failure
		parts = append(parts, textID(f.Stack), textID(f.Output))
		f.Stack, f.Output, f.Chain = "", "", nil
		for _, throwable := range failure.Chain {
			parts = append(parts, framesID(throwable.Frames))
			throwable.Frames = nil
			f.Chain = append(f.Chain, throwable)
		}
		return &f, parts
	}
}

// unpack fills in a failure, which may be nil, and returns the parts that are left.
func unpack(f *testrun.Failure, parts []int32, frames [][]testrun.Frame, texts []string) []int32 {
	if f == nil {
		return parts
	}
	f.Stack, f.Output = texts[parts[0]], texts[parts[1]]
	for i := range f.Chain {
		f.Chain[i].Frames = frames[parts[2+i]]
	}
	return parts[2+len(f.Chain):]
}
