package localizer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// expectEdited checks which suspects count as edited, and that a warning on edits has the word, if any.
func (p project) expectEdited(word string, methods ...string) {
	p.Helper()
	p.report("shop.CartTest", couponFails)
	result := p.localize(localizer.Options{Changes: true})
	var got []string
	for _, s := range result.Faults[0].Suspects {
		if s.Signals["changed"] > 0 {
			got = append(got, s.Method)
		}
	}
	if diff := cmp.Diff(methods, got); diff != "" {
		p.Errorf("edited (-want +got):\n%s", diff)
	}
	i := slices.IndexFunc(result.Warnings, func(w string) bool { return strings.HasPrefix(w, "Recent edits") })
	if (i >= 0) != (word != "") || i >= 0 && !strings.Contains(result.Warnings[i], word) {
		p.Errorf("warnings: %q, want one with %q", result.Warnings, word)
	}
}

func (p project) commitAll() project {
	p.git("init", "-b", "main")
	p.git("add", ".")
	p.git("commit", "-m", "all")
	return p
}

func (p project) editDiscount() { p.edit(pricing, "coupon.percent() / 100", "coupon.percent() / 10") }

func TestMovedFileIsNotAdded(t *testing.T) {
	for _, was := range []struct {
		path, old, name string
		edited          []string
	}{
		{"src/main/java/old/Pricing.java", "package shop", "package old", []string{"discounted"}},
		// The new name is an edit of the class and of its constructor.
		{"src/main/java/shop/Prices.java", "Pricing", "Prices", []string{"discounted", "Pricing", "Pricing"}},
	} {
		p := newProject(t)
		data, err := os.ReadFile(filepath.Join(p.dir, pricing))
		p.check(err)
		p.check(os.Remove(filepath.Join(p.dir, pricing)))
		p.write(was.path, strings.ReplaceAll(string(data), was.old, was.name))
		p.commitAll()
		p.check(os.Remove(filepath.Join(p.dir, was.path)))
		p.write(pricing, string(data))
		p.editDiscount()
		p.expectEdited("", was.edited...)
	}
}

func TestSubmoduleIsNotAdded(t *testing.T) {
	p := newProject(t)
	inner := project{t, filepath.Join(p.dir, "src/main")}.commitAll()
	p.git("init", "-b", "main")
	p.git("submodule", "add", "./src/main", "src/main")
	p.git("submodule", "absorbgitdirs")
	p.commitAll().expectEdited("")
	p.editDiscount()
	p.expectEdited("", "discounted")
	inner.git("commit", "-am", "edit")
	p.expectEdited("", "discounted")
}

func TestEditsThatGitCannotShow(t *testing.T) {
	p := newProject(t).commitAll()
	p.git("checkout", "-b", "feature")
	p.editDiscount()
	p.git("commit", "-am", "edit")
	for branch, warning := range map[string]string{"feature": "shallow", "main": ""} {
		clone := project{t, t.TempDir()}
		clone.git("clone", "--depth", "1", "--branch", branch, "file://"+p.dir, ".")
		clone.expectEdited(warning)
	}

	t.Setenv("GIT_DIR", ".git/elsewhere") // as a hook inherits it
	p.expectEdited("", "discounted")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	p.expectEdited("safe.directory")
}
