package e2e

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the want/ sections of the scenarios")

func TestScenarios(t *testing.T) {
	runScripts(t, "testdata/scenarios", binaryUnderTest(t), *update)
}

// binaryUnderTest returns the binary that AGENTFL_TEST_BINARY names, or else builds today's.
func binaryUnderTest(t *testing.T) string {
	t.Helper()
	if path := os.Getenv("AGENTFL_TEST_BINARY"); path != "" {
		if !filepath.IsAbs(path) {
			t.Fatalf("AGENTFL_TEST_BINARY must be an absolute path, not %s", path)
		}
		return path
	}
	return testenv.Binary(t)
}

// scenario is the state of one script.
type scenario struct {
	*golden
	// started is the time of each file that the project starts with. Equal times keep a source
	// from looking newer than its report.
	started         time.Time
	model           *fakemodel.Server
	requestsPrinted int
}

type scenarioKey struct{}

func scenarioOf(ts *testscript.TestScript) *scenario { return ts.Value(scenarioKey{}).(*scenario) }

// runScripts runs each txtar file of dir. The scripts get $AGENTFL, and vars as NAME=VALUE.
func runScripts(t *testing.T, dir, binary string, update bool, vars ...string) {
	t.Helper()
	testenv.Isolate(t)
	files, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no scripts in %s: %v", dir, err)
	}
	tracers := t.TempDir()
	archives := map[string]string{}
	for _, file := range files {
		archives["script-"+scriptName(file)] = file
	}
	testscript.Run(t, testscript.Params{
		Files:               files,
		Cmds:                steps,
		Condition:           condition,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, "AGENTFL="+binary), vars...)
			isolate(env, t.TempDir())
			if err := shareTracers(env, tracers); err != nil {
				return err
			}
			g, err := openGolden(archives[filepath.Base(env.WorkDir)], update)
			if err != nil {
				return err
			}
			env.Defer(func() {
				if err := g.close(env.T().(testing.TB).Failed()); err != nil {
					env.T().Fatal(err)
				}
			})
			s := &scenario{golden: g, started: time.Now().Add(-time.Hour)}
			env.Values[scenarioKey{}] = s
			if err := os.RemoveAll(filepath.Join(env.WorkDir, wantDir)); err != nil {
				return err
			}
			return setTimes(env.WorkDir, s.started)
		},
	})
}

// condition gives scripts [slow], which holds under scripts/test --slow.
func condition(name string) (bool, error) {
	if name != "slow" {
		return false, errors.New("unknown condition " + name)
	}
	return os.Getenv("AGENTFL_SLOW_TESTS") != "", nil
}

func scriptName(file string) string {
	name := filepath.Base(file)
	return name[:len(name)-len(filepath.Ext(name))]
}

// isolate keeps all but the project's own files out of the project, in the folder outside.
func isolate(env *testscript.Env, outside string) {
	// Maven needs these to find the JDK and its local repository.
	for _, name := range []string{"HOME", "JAVA_HOME", "MAVEN_OPTS"} {
		env.Setenv(name, os.Getenv(name))
	}
	env.Vars = append(env.Vars,
		"TMPDIR="+outside,
		"AGENTFL_CONFIG_DIR="+filepath.Join(outside, "config"),
		"AGENTFL_CACHE_DIR="+filepath.Join(outside, "cache"),
		// With a cache of its own the server cannot lean on the work of the CLI.
		"SERVER_CACHE_DIR="+filepath.Join(outside, "server-cache"),
		"GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir),
	)
}

// shareTracers links both caches to one folder of tracer jars, since each takes seconds to build.
func shareTracers(env *testscript.Env, tracers string) error {
	for _, cache := range []string{env.Getenv("AGENTFL_CACHE_DIR"), env.Getenv("SERVER_CACHE_DIR")} {
		if err := errors.Join(os.Mkdir(cache, 0o700), os.Symlink(tracers, filepath.Join(cache, "tracer"))); err != nil {
			return err
		}
	}
	return nil
}

func setTimes(dir string, at time.Time) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chtimes(path, at, at)
	})
}
