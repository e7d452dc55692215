package code

// Index is a workspace's source at one moment. It is immutable, and safe for concurrent use.
// Asked about a file, class or element that is not its own, it gives the zero value.
type Index interface {
	Source

	// Files returns the files sorted by path. The caller must not change the slice.
	Files() []File
	File(path string) (File, bool)
	// Text returns a file as it was indexed, in UTF-8 with "\n" line endings.
	Text(path string) string
	// Keep returns the same index with the text of these files in memory. The text of any other
	// file is read when it is needed, and is empty if the file has changed since.
	Keep(paths []string) Index
	// Parse reads another version of one of the files. Its text is as [Index.Text] gives it.
	Parse(path string, data []byte) (file File, text string)
	// Warnings tells of the files that were left out or do not parse. It may look closer at the
	// files at the given paths.
	Warnings(paths ...string) []string

	// Lookup returns the element with that key, or nil.
	Lookup(key Key) *Element
	// TopLevelClasses returns the sorted names of the classes that lie in no other, tests included.
	TopLevelClasses() []string
	// Resolve returns the place in source of this line of compiled code, or nil. line is 0 if unknown.
	// Code that the compiler inlined has a second place, which is the call.
	Resolve(symbol Symbol, line int) []Place
	// Twins returns the same element in the other versions of a class that has one for each release
	// of its platform, as far as they can have been loaded from origin, which is as in [Symbol].
	Twins(e *Element, origin string) []*Element
	// Test finds a test by the names that its run gave it. near is as in [Symbol]. Either result is
	// nil if nothing fits, and the element also if several fit equally.
	Test(class, name, near string) (*Class, *Element)
	// Runners returns the classes that a build must be asked for, to run a test again as it ran.
	Runners(test Launch) []*Class
	// Repeats reports whether one run, with no retry, can give several results of one name for a
	// test. With a nil test it answers for any of the class.
	Repeats(class *Class, test *Element) bool
	// SetsUp reports whether e runs once before all of a class's tests.
	SetsUp(class *Class, e *Element) bool
	// Reach follows the calls in source from a test and from its class's set-up, nearest first.
	// With a nil test it follows the set-up alone.
	Reach(class *Class, test *Element) []Reach
	// HasTests reports whether a test runner would find tests in a top-level class.
	HasTests(class *Class) bool
	// TokenLines returns the line of each of an element's tokens. With [Element.Digest] it tells where
	// a line has gone when only comments and layout have changed.
	TokenLines(e *Element) []int32
	// Measure describes what an element holds.
	Measure(e *Element) Body
	// Variants returns small edits of an element's body. Some will not compile.
	Variants(e *Element) []Variant
}

// Launch is what a run tells of how a test was started.
type Launch struct {
	// Class is nil for a test that has none, such as a scenario.
	Class *Class
	// Suite names what the test ran under, and Feature a scenario's file. Either may be "".
	Suite, Feature string
	// Near is as in [Symbol].
	Near string
	// Narrowed is set if the build runs only those of the classes asked for that it would run anyway.
	Narrowed bool
}

// Source gives the text behind classes and elements. It is safe for concurrent use.
type Source interface {
	// Code returns the whole lines from StartLine to EndLine, joined by "\n".
	Code(e *Element) string
	// Doc returns the doc comment without its comment markers.
	Doc(e *Element) string
	ClassDoc(c *Class) string
	// Methods returns the methods that a class declares itself, in source order.
	Methods(c *Class) []*Element
}

// Symbol is a method as compiled code or a stack frame names it.
type Symbol struct {
	// Class is as in [Class.Name]. Descriptor is empty for a stack frame.
	Class, Name, Descriptor, SourceFile string
	// Near is the absolute path of a module, or of something in it or built from it. It picks the
	// module when two hold the class, and may be empty.
	Near string
	// Origin is the folder, on disk or in an archive, that the code was loaded from. It picks among
	// the versions of a class, and is empty if it is not known.
	Origin string
}

// Place is where compiled code came from.
type Place struct {
	Element *Element
	Line    int
	// Whole tells the element's own compiled method from a lambda, a moved body or an inlined copy,
	// whose calls and values are not the element's.
	Whole bool
}

// Reach is an element that a test can call, going by the source.
type Reach struct {
	Element *Element
	// Caller makes the call, on Line.
	Caller *Element
	Line   int
}

// Body is what an element holds, its lambdas included.
type Body struct {
	Text string
	// Branches counts conditional jumps and switches, and Statements those that hold no other.
	Branches, Calls, Statements int
}
