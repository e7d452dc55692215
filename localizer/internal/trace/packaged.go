//go:build packaged

package trace

import _ "embed" // for the jar

// packaged is the tracer's jar, which scripts/package-agent writes.
//
//go:embed agent.jar
var packaged []byte
