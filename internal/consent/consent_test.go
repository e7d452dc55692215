package consent

import (
	"os"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

const root = "/home/me/shop"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, root string, want Answer) {
	t.Helper()
	if got, err := Read(root); got != want || err != nil {
		t.Errorf("the answer for %s is %v, %v, want %v", root, got, err, want)
	}
}

func TestAnAnswerHoldsForOneWorkspaceUntilForgotten(t *testing.T) {
	t.Setenv("AGENTFL_CONFIG_DIR", t.TempDir())
	must(t, Forget(root))
	must(t, Write(root, false))
	expect(t, root, Denied)
	must(t, Write(root, true))
	expect(t, root, Allowed)
	expect(t, root+"2", Unanswered)

	path, err := pathOf(root)
	must(t, err)
	data, err := os.ReadFile(path)
	must(t, err)
	if want := `{"version":1,"workspace":"/home/me/shop","rerun":true}` + "\n"; string(data) != want {
		t.Errorf("the file holds %s, want %s", data, want)
	}

	must(t, Forget(root))
	expect(t, root, Unanswered)
}

func TestAnUnreadableAnswerIsNone(t *testing.T) {
	t.Setenv("AGENTFL_CONFIG_DIR", t.TempDir())
	path, err := pathOf(root)
	must(t, err)
	for _, content := range []string{
		`{"version": 1, "workspace": "/home/me/shop", "rerun": tr`,
		`{"version": 2, "workspace": "/home/me/shop", "rerun": true}`,
		`{"version": 1, "workspace": "/other", "rerun": true}`,
	} {
		must(t, cache.WriteFile(path, []byte(content)))
		if got, err := Read(root); got != Unanswered || err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s gives %v, %v", content, got, err)
		}
	}
}
