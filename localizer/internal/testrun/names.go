package testrun

import (
	"strings"
	"unicode"
)

// IsClassName reports whether s holds only what Java's names of classes hold, with or without a
// package. What a run calls a class can be any text.
func IsClassName(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune("._$", r)
	})
}

// IsQualifiedName reports whether s can be the name of a class in a package, as a display name
// seldom can.
func IsQualifiedName(s string) bool { return strings.Contains(s, ".") && IsClassName(s) }

// Host returns the class under which Surefire ran a test that other classes may run too, or "".
func (t Test) Host() string {
	// All of TestNG's classes are in the one "TestSuite".
	if t.Run == nil || !t.Run.BySurefire || t.Suite == "TestSuite" || !MayBeShared(t.Class) {
		return ""
	}
	host, _, _ := strings.Cut(strings.ReplaceAll(t.Suite, "(", "$"), "$")
	if t.Class == host || strings.HasPrefix(t.Class, host+"$") {
		return ""
	}
	return host
}

// MayBeShared reports whether tests of different suites can have this for their class: it is that
// of a nested class, which can be inherited, or only a display name.
func MayBeShared(class string) bool { return strings.Contains(class, "$") || !IsQualifiedName(class) }
