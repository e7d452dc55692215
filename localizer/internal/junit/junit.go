// Package junit finds and reads test reports: JUnit XML in the dialects of Surefire, Failsafe,
// Gradle and others, TestNG's results, and Open Test Reporting.
package junit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/ctxio"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Report is one file. It is not changed once it has been handed out.
type Report struct {
	Path     string
	Modified time.Time
	// Tests are in the file's order, with retries folded into one test.
	Tests    []testrun.Test
	Warnings []string
	// Incomplete is set if the file is empty, cut off or broken. Tests holds those that were whole.
	Incomplete bool

	run    *testrun.Run
	format format
}

// format is a kind of report. Where a run wrote several kinds, the lowest is used.
type format uint8

const (
	formatJUnit format = iota
	formatOpenTest
	formatTestNG
	// formatTestNGCopy is the JUnit XML that TestNG writes beside its own results.
	formatTestNGCopy
)

// ErrNotReport means that a file is something other than a test report.
var ErrNotReport = errors.New("not a test report")

// read reads the report at an absolute path. Errors and warnings name the file.
func read(ctx context.Context, path string, from origin, shared *pool) (*Report, error) {
	file, info, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	report, err := parse(ctxio.Reader(ctx, file), path, shared)
	if err != nil {
		return nil, err
	}
	report.Modified = info.ModTime()
	*report.run = testrun.Run{
		Module: from.module, ModuleName: from.moduleName, Tool: from.tool, Task: from.task,
		Time: report.Modified, Report: path, Whole: report.run.Whole, BySurefire: report.run.BySurefire,
	}
	return report, nil
}

func open(path string) (*os.File, fs.FileInfo, error) {
	// Opening a named pipe would block.
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, unreadable(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s: %w: it is not a regular file", path, ErrNotReport)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, unreadable(path, err)
	}
	return file, info, nil
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: cannot be read: %w; check the path and its permissions", path, err)
}

// readers holds the reader of each root element.
var readers = map[string]func(*parser, *element){
	"testsuite":      (*parser).junit,
	"testsuites":     (*parser).junit,
	"testng-results": (*parser).testNG,
	"events":         (*parser).openTestEvents,
	"execution":      (*parser).openTestHierarchy,
}

// begin reads up to the root element. It gives no element and no error if the file ends first.
func begin(r io.Reader, path string, shared *pool) (*parser, *element, error) {
	p := newParser(r, path, shared)
	root := p.root()
	switch {
	case errors.Is(p.err, ErrNotReport):
		return nil, nil, fmt.Errorf("%s: %w: it is not XML", path, ErrNotReport)
	case root != nil && (readers[root.name] == nil || isOtherVocabulary(root)):
		return nil, nil, fmt.Errorf("%s: %w: its root element is <%s>, not <testsuite> or <testsuites>", path, ErrNotReport, root.name)
	}
	return p, root, nil
}

func parse(r io.Reader, path string, shared *pool) (*Report, error) {
	p, root, err := begin(r, path, shared)
	if err != nil {
		return nil, err
	}
	// Reports that were joined with cat have several roots.
	for next := root; next != nil && readers[next.name] != nil; next = p.nextRoot() {
		readers[next.name](p, next)
	}
	report := p.report
	var syntax syntaxError
	var limit limitError
	switch {
	case root == nil && p.err == nil:
		report.Incomplete = true
		p.warn("the report is empty; if no build is still writing it, run the tests again")
	case errors.Is(p.err, io.ErrUnexpectedEOF):
		report.Incomplete = true
		p.warn("the report is cut off, and only its whole tests count; if no build is still writing it, run the tests again")
	case errors.As(p.err, &syntax):
		report.Incomplete = true
		p.warn(fmt.Sprintf("%v, and only the tests before it count; run the tests again", syntax))
	case errors.As(p.err, &limit):
		return nil, fmt.Errorf("%s: not read, because it has %w; split the report or leave it out", path, limit)
	case p.err != nil:
		return nil, unreadable(path, p.err)
	}
	p.warnOfLostFrames()
	if p.sawEntity {
		p.warn("the report declares XML entities, which are left as written; write their text in place")
	}
	return report, nil
}

func absolute(root, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
