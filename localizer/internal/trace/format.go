package trace

// A trace file starts with header. docs/tracer.md describes its records.
const (
	magic  = "agentfl-trace "
	header = magic + "3\n"
	// The earlier versions have only some of today's records.
	header1, header2 = magic + "1\n", magic + "2\n"

	fileSuffix = ".trace"
)

// recordHeadBytes come before a record's fields: its type, and their length.
const recordHeadBytes = 5

// The types of record, as Log.java has them.
const (
	methodRecord   = 'M'
	openRecord     = 'O'
	runsRecord     = 'R'
	detailRecord   = 'D'
	stacksRecord   = 'S'
	closeRecord    = 'C'
	flipRecord     = 'F' // only in version 1
	warningRecord  = 'W'
	untracedRecord = 'U'
	exitRecord     = 'X'
	loadRecord     = 'L'
	usesRecord     = 'I'
	launchRecord   = 'J'
	valuesRecord   = 'V'
	branchesRecord = 'B'
	thrownRecord   = 'T'
	disabledRecord = 'K'
)

// The kinds of scope, numbered as in the file.
const (
	testScope = iota
	setUpScope
	initializerScope
)
