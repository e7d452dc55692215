package trace

import "strings"

// row is a row of a TestNG data provider. Its legacy name is "add[1, a]", with a NUL for each value
// that only the user's toString could spell. A nil row is any other test.
type row struct {
	method string
	// spellings hold the plain text between the NULs: once in square brackets, and once in round.
	spellings [2][]string
}

func rowOf(s *scope) *row {
	if !s.isTestNG() || !strings.HasSuffix(s.legacy, "]") {
		return nil
	}
	r := &row{method: s.method}
	known := strings.TrimSuffix(strings.TrimPrefix(s.legacy, s.method+"["), "]")
	for i, text := range [...]string{"[" + known + "]", "(" + known + ")"} {
		for part := range strings.SplitSeq(text, "\x00") {
			r.spellings[i] = append(r.spellings[i], plain(" "+part))
		}
	}
	return r
}

// values returns texts that are among the values of every row's name that r fits.
func (r *row) values() (values []string) {
	if r == nil || identifier(r.method) != r.method {
		return nil
	}
	for _, part := range r.spellings[0] {
		values = append(values, enclosed(part)...)
	}
	return values
}

// fits reports whether the name can be this row's. One that names no row fits all.
func (r *row) fits(name rowName) bool {
	if r == nil || !strings.HasPrefix(name.whole, r.method) || !strings.HasPrefix(name.whole[len(r.method):], "[") {
		return true
	}
	arguments := name.arguments
	if r.method != name.method {
		arguments = plain(name.whole[len(r.method):])
	}
	return containsInOrder(arguments, r.spellings[0]) || containsInOrder(arguments, r.spellings[1])
}

// rowName is a test's name in a report, taken apart once to be held against many rows.
type rowName struct {
	whole, method string
	// arguments is the plain text after the method, and values its pieces, if it starts with "[".
	arguments string
	values    []string
}

func newRowName(name string) rowName {
	n := rowName{whole: name, method: identifier(name)}
	if rest := name[len(n.method):]; strings.HasPrefix(rest, "[") {
		n.arguments = plain(rest)
		n.values = enclosed(n.arguments)
	}
	return n
}

// enclosed returns the pieces of text that have a comma or a bracket on both sides.
func enclosed(text string) []string {
	const marks = ",[]()"
	start, end := strings.IndexAny(text, marks), strings.LastIndexAny(text, marks)
	if start < 0 {
		return nil
	}
	return strings.FieldsFunc(text[start:end], func(r rune) bool { return strings.ContainsRune(marks, r) })
}

func containsInOrder(text string, parts []string) bool {
	for _, part := range parts {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return true
}
