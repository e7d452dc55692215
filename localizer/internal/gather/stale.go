package gather

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// dropStale removes the tests that no longer exist, with a warning.
func (s *Suite) dropStale(root string) {
	hasTestCode := slices.ContainsFunc(s.Index.Files(), func(f code.File) bool { return f.Test })
	deleted := map[Class]bool{}
	for _, t := range s.Failed() {
		if t.Source == nil {
			// A missing class file is too weak a sign to hide a failure.
			deleted[t.class()] = deleted[t.class()] || hasTestCode && s.gone(t)
		}
	}
	suiteGone := s.deletedSuites()
	reports := map[string]bool{}
	s.Tests = slices.DeleteFunc(s.Tests, func(t *Test) bool {
		if t.Direct {
			return false // Those of deleted tests never got here.
		}
		stale, known := deleted[t.class()]
		if t.Source != nil {
			stale = t.Status == testrun.Failed && hasTestCode && s.gone(t)
		} else if !known {
			stale = uncompiled(t.Class, t.Run.Report)
			deleted[t.class()] = stale
		}
		if stale = stale || suiteGone(t); stale {
			reports[relative(root, t.Run.Report)] = true
		}
		return stale
	})
	if len(reports) > 0 {
		s.warn("Ignored the results of tests that no longer exist, in %s. A clean build removes stale reports.", some(reports))
	}
}

// gone reports whether a failed test has been deleted or renamed. Only a frame of the test's own, in an
// indexed language, can show that: a name alone may be a display name, or belong to another language.
func (s *Suite) gone(t *Test) bool {
	if t.Method != nil {
		return false
	}
	name, _, _ := strings.Cut(strings.NewReplacer("[", "(", "{", "(").Replace(t.Name), "(")
	for _, throwable := range t.Failure.Chain {
		for _, frame := range throwable.Frames {
			if frame.Class == t.Class && s.Languages.Reads(frame.File) && (t.Source == nil || frame.Method == name) {
				return true
			}
		}
	}
	return false
}

// uncompiled reports whether Maven's output lacks a class of a package that it has compiled. Maven
// removes the class file of a deleted test, but not its report. A test in another language, a
// generated one and one from a jar have no source either, but do not look like this.
func uncompiled(class, report string) bool {
	file := filepath.FromSlash(strings.ReplaceAll(class, ".", "/")) + ".class"
	if !strings.Contains(class, ".") || strings.ContainsAny(class, " /\\") || !filepath.IsLocal(file) {
		return false
	}
	file = filepath.Join(filepath.Dir(report), "..", "test-classes", file)
	_, noPackage := os.Stat(filepath.Dir(file))
	_, noClass := os.Stat(file)
	return noPackage == nil && os.IsNotExist(noClass)
}

func (s *Suite) checkAge() {
	var oldest time.Time
	for _, t := range s.Failed() {
		if t.Outdated && (oldest.IsZero() || t.At.Before(oldest)) {
			oldest = t.At
		}
	}
	if oldest.IsZero() {
		return
	}
	edited := map[string]bool{}
	for _, path := range s.Project.EditedAfter(oldest) {
		edited[path] = true
	}
	s.warn("The test results are older than %s. Run the tests again.", cmp.Or(some(edited), "the last change to the project"))
}
