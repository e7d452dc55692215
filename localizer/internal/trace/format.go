package trace

// A trace file starts with header. docs/tracer.md describes its records.
const (
	magic  = "agentfl-trace "
	header = magic + "1\n"
)

// recordHeadBytes come before a record's fields: its type, and their length.
const recordHeadBytes = 5

// The types of record, as Log.java has them.
const (
	methodRecord  = 'M'
	openRecord    = 'O'
	runsRecord    = 'R'
	detailRecord  = 'D'
	closeRecord   = 'C'
	flipRecord    = 'F'
	warningRecord = 'W'
)

// The kinds of scope, numbered as in the file.
const (
	testScope = iota
	setUpScope
	initializerScope
)
