// Package changes finds the methods that were edited lately, since a bug is usually in one of them.
package changes

import (
	"context"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
)

// edit says how a method differs from an earlier state of the source.
type edit uint8

const (
	same edit = iota
	edited
	added
)

// Find returns a fact for each recently edited method that a failure leads to. It compares with the
// source as it was when the test last passed, and with git where that is not known.
func Find(ctx context.Context, root string, index *java.Index, failures []*evidence.Failure) map[*code.Element]string {
	facts := map[*code.Element]string{}
	history := loadHistory(root)
	var unknown []*code.Element
	for _, f := range failures {
		methods := f.Methods()
		if f.Test != nil {
			methods = append(methods, f.Test)
		}
		if compare, ok := history.since(f.Class, f.Name); ok {
			note(facts, methods, compare, "since this test last passed")
		} else {
			unknown = append(unknown, methods...)
		}
	}
	if len(unknown) == 0 {
		return facts
	}
	if compare, ok := sinceCommit(ctx, root, index, "HEAD", unknown); !ok || note(facts, unknown, compare, "since the last commit") {
		return facts
	}
	if base, ok := branchStart(ctx, root); ok {
		if compare, ok := sinceCommit(ctx, root, index, base, unknown); ok {
			note(facts, unknown, compare, "on this branch")
		}
	}
	return facts
}

// note adds the facts of the methods that differ, and reports whether there were any.
func note(facts map[*code.Element]string, methods []*code.Element, compare func(*code.Element) edit, when string) bool {
	found := map[*code.Element]string{}
	allNew := true
	for _, m := range methods {
		e := compare(m)
		allNew = allNew && e == added
		switch {
		case e == edited:
			found[m] = "Changed " + when
		// A new test that fails has more likely found a bug than brought one.
		case e == added && !m.Class.Test:
			found[m] = "Added " + when
		}
	}
	if allNew {
		return false
	}
	for m, fact := range found {
		if facts[m] == "" {
			facts[m] = fact
		}
	}
	return len(found) > 0
}
