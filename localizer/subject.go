package localizer

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
)

// mostChoices is how many meanings of a name an error lists.
const mostChoices = 8

var rankName = regexp.MustCompile(`^#?(?:(\d+)\.)?(\d+)$`)

// subject finds what a name stands for. One of the results may be nil, but not both.
func (s *Snapshot) subject(name string) (*code.Element, *gather.Test, error) {
	name = strings.TrimSpace(name)
	if m := rankName.FindStringSubmatch(name); m != nil {
		fault, _ := strconv.Atoi(m[1])
		place, _ := strconv.Atoi(m[2])
		e, err := s.ranked(max(fault, 1), place)
		return e, nil, err
	}
	if t := testCalled(s.suite.Failed(), name); t != nil {
		return t.Method, t, nil
	}
	if at, ok := ParsePlace(name); ok {
		e, err := s.holder(at)
		return e, nil, err
	}
	// Of several with the name, the reader most likely means the one that a result showed.
	for i, f := range s.faults {
		for _, suspect := range s.reviewOf(i).Order(f.Suspects) {
			if isCalled(suspect.Element, name) {
				return suspect.Element, nil, nil
			}
		}
	}
	if t := testCalled(s.suite.Tests, name); t != nil {
		return s.suite.SourceOf(t), t, nil
	}
	e, err := s.elementCalled(name)
	return e, nil, err
}

func (s *Snapshot) ranked(fault, place int) (*code.Element, error) {
	if fault > len(s.faults) {
		return nil, errorOf(ErrOptions, "there is no fault %d: the result has %s", fault, count(len(s.faults), "fault"))
	}
	suspects := s.reviewOf(fault - 1).Order(s.faults[fault-1].Suspects)
	if place < 1 || place > len(suspects) {
		return nil, errorOf(ErrOptions, "there is no suspect %d: the fault has %s", place, count(len(suspects), "suspect"))
	}
	return suspects[place-1].Element, nil
}

// holder returns the element at a place, which may be a suspect in a file that is not source.
func (s *Snapshot) holder(at Place) (*code.Element, error) {
	for _, f := range s.faults {
		for _, suspect := range f.Suspects {
			if e := suspect.Element; e.InFile() && e.Holds(at.Line) && strings.HasSuffix("/"+e.Path, "/"+s.inProject(at.Path)) {
				return e, nil
			}
		}
	}
	path, err := s.sourceCalled(at.Path)
	if err != nil {
		return nil, err
	}
	if e := s.suite.Holder(path, at.Line); e != nil {
		return e, nil
	}
	return nil, errorOf(ErrOptions, "%s declares nothing on line %d", path, at.Line)
}

func (s *Snapshot) inProject(path string) string {
	return filepath.ToSlash(relative(s.suite.Root, filepath.Clean(path)))
}

// sourceCalled takes a path as results give it, an absolute one, or the end of one.
func (s *Snapshot) sourceCalled(name string) (string, error) {
	path := s.inProject(name)
	var found []string
	for _, f := range s.index.Files() {
		if f.Path == path {
			return path, nil
		} else if strings.HasSuffix(f.Path, "/"+path) {
			found = append(found, f.Path)
		}
	}
	if len(found) == 0 {
		return "", errorOf(ErrNoInput, "%s is no %s source of the project", name, languages)
	} else if len(found) > 1 {
		return "", errorOf(ErrOptions, "%s may be %s or %s: give more of its path", name, found[0], found[1])
	}
	return found[0], nil
}

func (s *Snapshot) elementCalled(name string) (*code.Element, error) {
	var found []*code.Element
	for _, f := range s.index.Files() {
		for _, e := range slices.Concat(f.Elements, f.Declarations) {
			if isCalled(e, name) {
				found = append(found, e)
			}
		}
	}
	switch len(found) {
	case 0:
		return nil, errorOf(ErrNoInput, "no suspect, method or test is called %q", name)
	case 1:
		return found[0], nil
	}
	var choices []string
	for _, e := range found[:min(len(found), mostChoices)] {
		choices = append(choices, e.String()+" at "+e.Path+":"+strconv.Itoa(e.Line))
	}
	return nil, errorOf(ErrOptions, "%q has %d meanings, so give the path and line of one: %s", name, len(found), strings.Join(choices, "; "))
}

var nameSpelling = strings.NewReplacer("#", ".", "::", ".", "$", ".", " ", "")

// isCalled takes an element's label, or the end of its full name, with or without its parameters.
func isCalled(e *code.Element, name string) bool {
	if !strings.Contains(name, e.Name) && e.Kind != code.KindClass {
		return false
	}
	full := []string{e.String(), e.Class.Name + "." + e.Signature(), e.Class.Name + "." + e.Name}
	if e.Kind == code.KindClass {
		full = []string{e.Class.Name}
	}
	return slices.ContainsFunc(full, func(own string) bool {
		return strings.HasSuffix("."+nameSpelling.Replace(own), "."+nameSpelling.Replace(name))
	})
}

// isTestCalled takes the end of "Class.method", with or without a row, or of the class.
func isTestCalled(t *gather.Test, name string) bool {
	full := "." + t.Class + "." + t.Name
	method, _, _ := strings.Cut(strings.ReplaceAll(full, "[", "("), "(")
	wanted := "." + strings.ReplaceAll(name, "#", ".")
	outer, _, _ := strings.Cut(t.Class, "$")
	return slices.ContainsFunc([]string{full, method, "." + t.Class, "." + outer}, func(own string) bool { return strings.HasSuffix(own, wanted) })
}

func testCalled(tests []*gather.Test, name string) *gather.Test {
	if i := slices.IndexFunc(tests, func(t *gather.Test) bool { return isTestCalled(t, name) }); i >= 0 {
		return tests[i]
	}
	return nil
}
