package trace

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func TestKotlinsOwnBranchesAreLeftAlone(t *testing.T) {
	t.Parallel()
	root, out := testenv.Tool(t, "parcels"), t.TempDir()
	libraries, err := os.ReadFile(filepath.Join(root, "classpath"))
	if err != nil {
		t.Fatal(err)
	}
	option, err := Config{
		Jar: tracerJar(t), Out: out, Classes: []string{"post.Depot", "post.Texts", "post.Parcel"},
		Branches: []Target{{"post.Depot", 1, 57}, {"post.Texts", 9, 16}, {"post.Parcel", 19, 24}},
	}.Option()
	if err != nil {
		t.Fatal(err)
	}
	path := strings.Join([]string{filepath.Join(root, "target/classes"), filepath.Join(root, "target/test-classes"), classPath(t, "console"), string(libraries)}, string(os.PathListSeparator))
	args := slices.Concat(quick, []string{option, "-cp", path, "org.junit.platform.console.ConsoleLauncher", "execute", "-e", "junit-jupiter", "-c", "post.DepotTest"})
	if text, err := exec.CommandContext(t.Context(), jdkTool(t, 17, "java"), args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	var branching []string
	for _, trace := range mustRead(t, out).Traces {
		for _, b := range trace.Branches {
			branching = append(branching, b.Method.Class+"."+b.Method.Name)
		}
	}
	slices.Sort(branching)
	// The tests also run default arguments, suspensions and a lateinit property, which all have jumps.
	want := []string{"post.Depot$numbers$1.invokeSuspend", "post.Texts.shorten"}
	if diff := cmp.Diff(want, slices.Compact(branching)); diff != "" {
		t.Error(diff)
	}
}
