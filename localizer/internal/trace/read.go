package trace

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

const (
	magic  = "agentfl-trace "
	header = magic + "1\n"
)

// Read reads the files that the JVMs of a run wrote to the folder out. Of a file that is cut off
// or damaged it keeps the records before that point.
func Read(ctx context.Context, out string) (*Set, error) {
	entries, err := os.ReadDir(out)
	if err != nil {
		return nil, fmt.Errorf("reading traces: %w", err)
	}
	r := newReader()
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".trace") {
			continue
		}
		path := filepath.Join(out, entry.Name())
		data, err := os.ReadFile(path)
		if err != nil {
			r.warnings = append(r.warnings, fmt.Sprintf("A trace file was left out: %v.", err))
			continue
		}
		r.read(path, data)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return r.set(), nil
}

type reader struct {
	methods  map[Method]*method
	jvms     []*jvm
	untraced map[string][]string // subjects by reason
	warnings []string
}

func newReader() *reader {
	return &reader{methods: map[Method]*method{}, untraced: map[string][]string{}}
}

// method is a Method with its place in the order of all, once that is known.
type method struct {
	Method
	rank int
}

// jvm is the content of one file.
type jvm struct {
	sites        map[int64]*site
	scopes       map[int64]*scope
	opened       []*scope
	flips        []flip
	initializers map[string][]*scope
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
	method *method
	lines  []int32
	uses   []string // classes whose static initializers these lines depend on
}

// The kinds of scope, numbered as in the file.
const (
	testScope = iota
	setUpScope
	initializerScope
)

type scope struct {
	kind                           int64
	parent                         *scope
	class, method, display, legacy string
	outcome                        Outcome
	openChildren                   int
	covers                         []*cover // only ever appended to
	has                            map[*cover]bool
	initializers                   []*scope
	setUp                          []scopeState
	details                        map[*method]*Detail
	trace                          *Trace
}

// scopeState is what a set-up had run by the time that a test began.
type scopeState struct {
	covers       []*cover
	initializers []*scope
}

func (r *reader) read(path string, data []byte) {
	rest, ok := bytes.CutPrefix(data, []byte(header))
	if !ok {
		if bytes.HasPrefix(data, []byte(magic)) && len(data) >= len(header) {
			r.warnings = append(r.warnings, fmt.Sprintf("%s was written by another version of agentfl-lsp: run the tests again.", path))
		} else if !strings.HasPrefix(header, string(data)) {
			r.warnings = append(r.warnings, fmt.Sprintf("%s is not a trace file: run the tests again.", path))
		}
		return
	}
	j := &jvm{sites: map[int64]*site{}, scopes: map[int64]*scope{}, initializers: map[string][]*scope{}}
	r.jvms = append(r.jvms, j)
	for len(rest) > 0 {
		if len(rest) < 5 || int64(binary.LittleEndian.Uint32(rest[1:])) > int64(len(rest)-5) {
			r.warnings = append(r.warnings, fmt.Sprintf("%s is cut off, so the last test of that JVM may lack its trace.", path))
			return
		}
		end := 5 + int(binary.LittleEndian.Uint32(rest[1:]))
		d := decoder{data: rest[5:end]}
		if r.record(j, rest[0], &d); d.bad {
			r.warnings = append(r.warnings, fmt.Sprintf("%s is damaged at byte %d, so later tests lack their traces: run them again.", path, len(data)-len(rest)))
			return
		}
		rest = rest[end:]
	}
}

func (r *reader) record(j *jvm, kind byte, d *decoder) {
	switch kind {
	case 'W':
		if reason, subject := d.text(), d.text(); !d.bad {
			r.untraced[reason] = append(r.untraced[reason], subject)
		}
	case 'M':
		r.define(j, d)
	case 'O':
		j.open(d)
	case 'R':
		j.runs(d)
	case 'D':
		j.details(d)
	case 'F':
		j.flip(d)
	case 'C':
		j.close(d)
	default:
		d.fail()
	}
}

func (r *reader) define(j *jvm, d *decoder) {
	id := d.number()
	m := Method{Class: d.text(), Name: d.text(), Descriptor: d.text(), SourceFile: d.text(), Origin: originPath(d.text())}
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
	location, _, _ = strings.Cut(strings.TrimPrefix(location, "jar:"), "!/")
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
		s.setUp = append(s.setUp, scopeState{setUp.covers, setUp.initializers})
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
	if s.parent != nil {
		s.parent.openChildren--
	}
}

// flip is a Flip whose Test has yet to be made.
type flip struct {
	Flip
	test *scope
}

func (j *jvm) flip(d *decoder) {
	test, site, line, when, passed := j.scopes[d.number()], j.sites[d.number()], d.number(), d.number(), d.number()
	if test == nil || test.kind != testScope || site == nil || when > int64(Last) || d.bad {
		d.fail()
		return
	}
	j.flips = append(j.flips, flip{Flip{Method: &site.method.Method, Line: int32(line & 0xFFFF), When: When(when), Passed: passed == 1}, test})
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
	scopes := j.scopeList(d)
	covers := make([]*cover, d.count())
	for i := range covers {
		s := j.sites[d.number()]
		if s == nil {
			d.fail()
			return
		}
		bits := d.bytes((len(s.lines) + 7) / 8)
		if d.bad {
			return
		}
		covers[i] = s.cover(bits)
	}
	for _, s := range scopes {
		s.add(covers)
	}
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

func (j *jvm) details(d *decoder) {
	s := j.scopes[d.number()]
	details := map[*method]*Detail{}
	for range d.count() {
		site := j.sites[d.number()]
		detail := &Detail{Count: d.number(), First: d.number(), Last: d.number()}
		for range d.count() {
			if caller := j.sites[d.number()]; caller != nil {
				detail.Callers = append(detail.Callers, &caller.method.Method)
			}
		}
		for range d.count() {
			var arguments []string
			for range d.count() {
				arguments = append(arguments, d.text())
			}
			detail.Calls = append(detail.Calls, evidence.Call{Arguments: arguments, Returned: d.text(), Threw: d.text(), End: d.number()})
		}
		if site != nil && detail.Count > 0 {
			details[site.method] = mergeDetails(details[site.method], detail)
		}
	}
	if s != nil && !d.bad {
		s.details = details
	}
}

// untracedWarnings gives one warning for each reason.
func (r *reader) untracedWarnings() []string {
	var warnings []string
	for _, reason := range slices.Sorted(maps.Keys(r.untraced)) {
		subjects := slices.Compact(slices.Sorted(slices.Values(r.untraced[reason])))
		list := strings.Join(subjects[:min(3, len(subjects))], ", ")
		if len(subjects) > 3 {
			list += fmt.Sprintf(" and %d more", len(subjects)-3)
		}
		warnings = append(warnings, fmt.Sprintf("%s: %s.", reason, list))
	}
	return warnings
}
