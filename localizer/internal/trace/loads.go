package trace

import (
	"path/filepath"
	"slices"
)

// Load is one of the project's classes or resources that a JVM loaded.
type Load struct {
	// Class is a binary name. If it is empty, File is the path that was opened, with forward slashes.
	Class, File string
}

// The kinds of load, numbered as in the file.
const (
	fileLoad = iota
	classLoad
)

func (j *jvm) load(d *decoder) {
	s, kind, name := j.scopes[d.number()], d.number(), d.text()
	if d.bad {
		return
	}
	load := Load{Class: name}
	if kind == fileLoad {
		load = Load{File: filepath.ToSlash(name)}
	}
	if !j.isLoaded[load] {
		j.isLoaded[load], j.loads = true, append(j.loads, load)
	}
	if s != nil {
		s.loads = append(s.loads, load)
	}
}

// uses reads that a scope depends on start-up work that another has triggered.
func (j *jvm) uses(d *decoder) {
	s, start := j.scopes[d.number()], j.scopes[d.number()]
	if s == nil || start == nil || start.kind != initializerScope || d.bad {
		d.fail()
		return
	}
	s.initializers = append(s.initializers, start)
}

// loadsOf returns what a scope loaded, with its set-up and the initializers that it depends on.
func loadsOf(s *scope, initializers []*scope) []Load {
	loads := slices.Clone(s.loads)
	for _, setUp := range s.setUp {
		loads = append(loads, setUp.loads...)
	}
	for _, initializer := range initializers {
		loads = append(loads, initializer.loads...)
	}
	return loads
}
