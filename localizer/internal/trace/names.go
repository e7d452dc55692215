package trace

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// classAliases lists what reports may call a class in place of its binary name: that name without
// package or nested class, the display names of the containers above the test, and its suites.
func classAliases(class string, container *scope) []string {
	simple := class[strings.LastIndex(class, ".")+1:]
	outer, _, _ := strings.Cut(class, "$")
	aliases := []string{class, simple, outer, strings.ReplaceAll(class, "$", "."), simple[strings.LastIndex(simple, "$")+1:]}
	var displays []string
	for s := container; s != nil; s = s.parent {
		aliases = append(aliases, s.class, s.display, s.legacy)
		if s.class != "" && s.method == "" {
			displays = slices.Insert(displays, 0, s.display)
		}
	}
	aliases = append(aliases, strings.Join(displays, " "))
	slices.Sort(aliases)
	return slices.DeleteFunc(slices.Compact(aliases), func(alias string) bool { return alias == "" })
}

// spelling is one way to compare the name in a report with those that the framework announced.
type spelling struct {
	ofReport func(name string) string
	ofTrace  func(s *scope) []string
}

// spellings go from strict to loose. Surefire writes the legacy name, "add(int)[1]", or with
// phrased names one that includes the parent's; Gradle writes the display name, "[1] 5".
var spellings = []spelling{
	{func(name string) string { return name }, func(s *scope) []string { return []string{s.legacy, s.display} }},
	{plain, func(s *scope) []string {
		names := []string{plain(s.legacy), plain(s.display), plain(s.legacy + s.display)}
		prefix := ""
		for p := s.parent; p != nil && p.class != ""; p = p.parent {
			prefix = p.display + " " + prefix
			names = append(names, plain(prefix+s.display), plain(prefix+index(s.legacy)+s.display),
				plain(prefix+parameterTypes.FindString(s.legacy)+s.display))
		}
		return names
	}},
	// Arguments may print differently from run to run, but their number in the list stays.
	{numbered, func(s *scope) []string { return []string{numbered(s.legacy), numbered(s.display)} }},
	// TestNG's rows are spelled in many ways: row.fits tells them apart.
	{identifier, func(s *scope) []string {
		if s.display == s.method || s.isTestNG() {
			return []string{s.method}
		}
		return nil
	}},
	{func(name string) string { return name }, func(s *scope) []string { return []string{s.method} }},
	// Some versions of Surefire leave out a row's number.
	{func(name string) string {
		if parameterTypes.FindString(name) != name {
			return ""
		}
		return identifier(name)
	}, func(s *scope) []string { return []string{s.method} }},
}

// nameless lets a test with an empty name stand for any.
var nameless = spelling{func(name string) string { return name + "?" }, func(*scope) []string { return []string{"?"} }}

var (
	parameterTypes = regexp.MustCompile(`^([\pL\pN_$]+)(?:\([\pL\pN_$., \[\]]*\)|\{[\pL\pN_$., \[\]]*\})`)
	identityHash   = regexp.MustCompile(`@[0-9a-f]{1,8}\b|\$\$Lambda[$/][0-9a-fx/.]*`)
	// Reports cannot hold some characters, and write an escape, a mark or nothing in their place.
	escape   = regexp.MustCompile(`&(amp)?#x?[0-9a-fA-F]+;|\\u[0-9a-fA-F]{4}`)
	rowIndex = regexp.MustCompile(`^[\pL\pN_$]*\[\d+[\]:]`)
)

// plain drops the parts of a name that tools, or two runs, spell differently.
func plain(name string) string {
	// Looking for a mark is many times faster than a pattern.
	if strings.ContainsAny(name, "({") {
		name = parameterTypes.ReplaceAllString(name, "$1")
	}
	if strings.ContainsAny(name, `@$&\`) {
		name = escape.ReplaceAllString(identityHash.ReplaceAllString(name, ""), "")
	}
	return strings.Map(func(r rune) rune {
		if r == '?' || r == unicode.ReplacementChar || r > 0xFFFF || unicode.IsSpace(r) || !unicode.IsGraphic(r) {
			return -1
		}
		// Surefire 2 writes braces for parentheses.
		if i := strings.IndexRune("{}", r); i >= 0 {
			return rune("()"[i])
		}
		return r
	}, name)
}

// numbered keeps "add[1:" of JUnit 4's "add[1: x=5]", and "[1]" of JUnit 5's "[1] 5".
func numbered(name string) string {
	found := rowIndex.FindString(name)
	if strings.HasPrefix(name[len(found):], "[") {
		return "" // only the first of several numbers
	}
	return found
}

// index gives the "[1]" of "add(int)[1]".
func index(legacy string) string {
	return legacy[len(parameterTypes.FindString(legacy)):]
}

// identifier gives the method's name that starts a test's name.
func identifier(name string) string {
	if end := strings.IndexFunc(name, func(r rune) bool { return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); end >= 0 {
		return name[:end]
	}
	return name
}

// isTestNG relies on only TestNG's tests having both a legacy name and no container.
func (s *scope) isTestNG() bool {
	return s.parent == nil && s.legacy != ""
}
