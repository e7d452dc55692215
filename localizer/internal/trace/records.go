package trace

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// method is a Method with its place in the order of all, once that is known.
type method struct {
	Method
	rank int
}

// jvm is the content of one file.
type jvm struct {
	version1     bool
	sites        map[int64]*site
	scopes       map[int64]*scope
	opened       []*scope
	launch       *Launch
	times        *JVM
	disabled     []Disabled
	initializers map[string][]*scope
	// lastDetails are those of the latest detail record, which wait for their stacks.
	lastDetails []*Detail
	// coverLists are by their bytes in the file. Tests that ran the same lines repeat those bytes.
	coverLists map[string][]*cover
	// loads are in the order of their first time.
	loads    []Load
	isLoaded map[Load]bool
}

func newJVM() *jvm {
	return &jvm{
		times: &JVM{}, sites: map[int64]*site{}, scopes: map[int64]*scope{},
		initializers: map[string][]*scope{}, coverLists: map[string][]*cover{}, isLoaded: map[Load]bool{},
	}
}

// site is a method as one JVM numbered its probes.
type site struct {
	method *method
	lines  []int32
	uses   []use
	covers map[string]*cover // by probe bits
}

type use struct {
	probe int64
	class string
}

// cover is a set of lines of one method. Tests mostly repeat each other, so covers are shared.
type cover struct {
	method       *method
	lines        []int32
	uses         []string // classes whose static initializers these lines depend on
	initializers []*scope // of those classes, once the whole file is read
}

type scope struct {
	kind                           int64
	parent                         *scope
	class, method, display, legacy string
	outcome                        Outcome
	openChildren                   int
	covers                         []*cover // only ever appended to
	has                            map[*cover]bool
	lastAdded                      **cover // the start of a shared list
	initializers                   []*scope
	setUp                          []scopeState
	details                        []methodDetail
	loads, loadedSoFar             []Load // its own, and the JVM's when its details were written
	exit                           []testrun.Frame
	values                         []Line
	branches                       []Branch
	steps                          int64
	duration                       time.Duration
	thrown                         *Thrown
	trace                          *Trace
}

type methodDetail struct {
	method *method
	detail *Detail
}

// scopeState is what a set-up had run by the time that a test began.
type scopeState struct {
	covers       []*cover
	initializers []*scope
	loads        []Load
}

func (r *reader) record(j *jvm, kind byte, d *decoder) {
	switch kind {
	case warningRecord:
		r.warning(j, d)
	case untracedRecord:
		if class := d.text(); !d.bad {
			r.untraced = append(r.untraced, class)
		}
	case exitRecord:
		j.exit(d)
	case loadRecord:
		j.load(d)
	case usesRecord:
		j.uses(d)
	case methodRecord:
		r.define(j, d)
	case openRecord:
		j.open(d)
	case runsRecord:
		j.runs(d)
	case detailRecord:
		r.details(j, d)
	case stacksRecord:
		j.stacks(d)
	case flipRecord:
		// It tells of a replay, which is no part of any test's trace.
	case launchRecord:
		j.readLaunch(d)
	case valuesRecord:
		j.readValues(d)
	case branchesRecord:
		j.readBranches(d)
	case thrownRecord:
		j.readThrown(d)
	case disabledRecord:
		if disabled := (Disabled{d.text(), d.text(), j.times}); !d.bad {
			j.disabled = append(j.disabled, disabled)
		}
	case closeRecord:
		j.close(d)
	default:
		d.fail()
	}
}

func (r *reader) warning(j *jvm, d *decoder) {
	reason, subject := d.text(), d.text()
	if d.bad {
		return
	}
	r.leftOut[reason] = append(r.leftOut[reason], subject)
	// Version 1 names untraced classes only in its warnings.
	switch {
	case !j.version1:
	case strings.HasPrefix(reason, "Classes were not traced"):
		r.untraced = append(r.untraced, subject)
	case strings.HasPrefix(reason, "Methods were not traced"):
		r.untraced = append(r.untraced, subject[:max(0, strings.LastIndexByte(subject, '.'))])
	}
}

func (r *reader) define(j *jvm, d *decoder) {
	id := d.number()
	m := Method{Class: d.text(), Name: d.text(), Descriptor: d.text(), SourceFile: d.text()}
	location, folder, _ := strings.Cut(strings.TrimPrefix(d.text(), "jar:"), "!/")
	m.Origin, m.Folder = originPath(location), folder
	s := &site{lines: make([]int32, d.count()), covers: map[string]*cover{}}
	for i := range s.lines {
		s.lines[i] = int32(d.number() & 0xFFFF)
	}
	for range d.count() {
		s.uses = append(s.uses, use{d.number(), d.text()})
	}
	if d.bad {
		return
	}
	if r.methods[m] == nil {
		r.methods[m] = &method{Method: m}
	}
	s.method = r.methods[m]
	j.sites[id] = s
}

// originPath turns the URL of a class folder or jar into a path.
func originPath(location string) string {
	path, ok := strings.CutPrefix(location, "file:")
	if !ok {
		return ""
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	if local := strings.TrimLeft(path, "/"); filepath.VolumeName(local) != "" {
		path = local
	}
	return filepath.Clean(path)
}

func (j *jvm) open(d *decoder) {
	id := d.number()
	s := &scope{
		kind: d.number(), parent: j.scopes[d.number()],
		class: d.text(), method: d.text(), display: d.text(), legacy: d.text(), outcome: Unfinished,
	}
	for _, setUp := range j.scopeList(d) {
		s.setUp = append(s.setUp, scopeState{setUp.covers, setUp.initializers, setUp.loads})
	}
	if d.bad {
		return
	}
	j.scopes[id] = s
	if s.kind == initializerScope {
		j.initializers[s.class] = append(j.initializers[s.class], s)
		if s.parent != nil {
			s.parent.initializers = append(s.parent.initializers, s)
		}
		return
	}
	j.opened = append(j.opened, s)
	if s.parent != nil {
		s.parent.openChildren++
	}
}

func (j *jvm) close(d *decoder) {
	s, outcome := j.scopes[d.number()], d.number()
	if s == nil || d.bad || outcome > int64(Skipped) {
		d.fail()
		return
	}
	s.outcome = Outcome(outcome)
	if len(d.data) > 0 { // Before version 3 there is no time.
		s.duration = time.Duration(d.number()) * time.Microsecond
	}
	if s.parent != nil {
		s.parent.openChildren--
	}
}

func (j *jvm) exit(d *decoder) {
	scopes := j.scopeList(d)
	stack := make([]testrun.Frame, d.count())
	for i := range stack {
		stack[i] = testrun.Frame{Class: d.text(), Method: d.text(), File: d.text(), Line: int(d.number() & 0xFFFF)}
	}
	// The stack of another thread shows the JVM's hidden classes, which that of an exception does not.
	stack = slices.DeleteFunc(stack, func(f testrun.Frame) bool { return strings.Contains(f.Class, "/") })
	for _, s := range scopes {
		if !d.bad {
			s.exit = stack
		}
	}
}

func (j *jvm) scopeList(d *decoder) []*scope {
	var scopes []*scope
	for range d.count() {
		if s := j.scopes[d.number()]; s != nil {
			scopes = append(scopes, s)
		}
	}
	return scopes
}

func (j *jvm) runs(d *decoder) {
	scopes, covers := j.scopeList(d), j.coverList(d)
	for _, s := range scopes {
		if !d.bad {
			s.add(covers)
		}
	}
}

func (j *jvm) coverList(d *decoder) []*cover {
	encoded := d.data
	if covers, known := j.coverLists[string(encoded)]; known {
		return covers
	}
	covers := make([]*cover, d.count())
	for i := range covers {
		s := j.sites[d.number()]
		if s == nil {
			d.fail()
			return nil
		}
		bits := d.bytes((len(s.lines) + 7) / 8)
		if d.bad {
			return nil
		}
		covers[i] = s.cover(bits)
	}
	j.coverLists[string(encoded)] = covers
	return covers
}

func (s *site) cover(bits []byte) *cover {
	if c := s.covers[string(bits)]; c != nil {
		return c
	}
	isSet := func(probe int64) bool { return probe < int64(len(s.lines)) && bits[probe/8]>>(probe%8)&1 != 0 }
	c := &cover{method: s.method, uses: []string{s.method.Class}}
	for probe, line := range s.lines {
		if line != 0 && isSet(int64(probe)) {
			c.lines = append(c.lines, line)
		}
	}
	slices.Sort(c.lines)
	c.lines = slices.Clip(slices.Compact(c.lines))
	for _, u := range s.uses {
		if isSet(u.probe) {
			c.uses = append(c.uses, u.class)
		}
	}
	slices.Sort(c.uses)
	c.uses = slices.Compact(c.uses)
	s.covers[string(bits)] = c
	return c
}

// add notes covers. Set-up repeats itself before each test, and must not grow with them.
func (s *scope) add(covers []*cover) {
	if s.covers == nil {
		s.covers = slices.Clip(covers)
		return
	}
	if len(covers) == 0 || s.lastAdded == &covers[0] {
		return
	}
	s.lastAdded = &covers[0]
	if s.has == nil {
		s.has = map[*cover]bool{}
		for _, c := range s.covers {
			s.has[c] = true
		}
	}
	for _, c := range covers {
		if !s.has[c] {
			s.has[c] = true
			s.covers = append(s.covers, c)
		}
	}
}
