//go:build !packaged

package trace

// packaged is nil in a plain go build, where Jar compiles the tracer instead.
var packaged []byte
