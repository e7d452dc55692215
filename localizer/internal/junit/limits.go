package junit

// Past these limits a file is refused. docs/reports.md lists them.
const (
	maxDepth      = 200
	maxAttributes = 200
	maxNameBytes  = 1 << 10
	maxTests      = 1_000_000
	// maxRunning bounds the tests that have started and not finished in a log of events.
	maxRunning = 10_000
	// maxKeptBytes bounds the names, texts and frames kept of one file.
	maxKeptBytes = 256 << 20
)

// Past these limits a text loses its middle.
const (
	maxAttributeBytes = 64 << 10
	// maxTraceBytes of a stack trace are searched for frames, and maxStackBytes are kept as text.
	maxTraceBytes = 1 << 20
	maxStackBytes = 32 << 10
	// maxTextBytes is for a message, and for output.
	maxTextBytes = 8 << 10
	maxFrames    = 1024
	maxChain     = 32
)

// What equals something kept before costs nothing. Once the rest has cost this much, further
// failures keep less.
const (
	// Of one file's messages and output.
	clipTextsAfterBytes, clippedTextBytes = 12 << 20, 256
	// Of the text of all files' stack traces. Their frames stay whole.
	clipStacksAfterBytes, clippedStackBytes = 48 << 20, 1 << 10
	// Of all that one file keeps.
	clipFramesAfterBytes, clippedFrames = 192 << 20, 16
)

// limitError completes the sentence "The file has ...".
type limitError string

func (e limitError) Error() string { return string(e) }
