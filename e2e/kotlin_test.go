package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// parcels is a copy of testdata/parcels, which mixes Kotlin and Java.
type parcels struct {
	*testing.T
	dir, binary string
}

func newParcels(t *testing.T, withFrameworks bool) parcels {
	testenv.Isolate(t)
	p := parcels{t, testenv.Project(t, "testdata/parcels"), binaryUnderTest(t)}
	frameworks := filepath.Join(p.dir, "src", "frameworks")
	if withFrameworks {
		p.check(os.CopyFS(filepath.Join(p.dir, "src", "test"), os.DirFS(frameworks)))
	}
	p.check(os.RemoveAll(frameworks))
	return p
}

func (p parcels) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p parcels) edit(file, old, replacement string) {
	language := map[string]string{".kt": "kotlin", ".java": "java"}[filepath.Ext(file)]
	testenv.Replace(p.T, filepath.Join(p.dir, "src", "main", language, "post", file), old, replacement)
}

// run returns what a command prints, and its exit code.
func (p parcels) run(program string, args ...string) (string, int) {
	command := exec.Command(program, args...)
	var stderr strings.Builder
	command.Dir, command.Stderr = p.dir, &stderr
	out, _ := command.Output()
	if len(out) == 0 {
		return stderr.String(), command.ProcessState.ExitCode()
	}
	return string(out), command.ProcessState.ExitCode()
}

func (p parcels) localize(command string, args ...string) (result localizer.Result) {
	p.Helper()
	out, _ := p.run(p.binary, append([]string{command, "--format", "json"}, args...)...)
	if err := json.Unmarshal([]byte(out), &result); err != nil {
		p.Fatalf("%v\n%s", err, out)
	}
	return result
}

// suspect returns the one with a label among the first five of the fault that a test shows.
func (p parcels) suspect(result localizer.Result, test, label string) localizer.Suspect {
	p.Helper()
	for _, fault := range result.Faults {
		if strings.Contains(fmt.Sprint(fault.FailedTests), test) {
			if i := slices.IndexFunc(fault.Suspects, func(s localizer.Suspect) bool { return s.Label == label }); i >= 0 {
				return fault.Suspects[i]
			}
		}
	}
	text, _ := json.MarshalIndent(result, "", " ")
	p.Fatalf("%s is no suspect of %s in:\n%s", label, test, text)
	return localizer.Suspect{}
}

func (p parcels) holds(s localizer.Suspect, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if text := fmt.Sprint(s.Facts, s.CallPath, s.Values); !strings.Contains(text, part) {
			p.Errorf("%s lacks %q in %s", s.Label, part, text)
		}
	}
}

const runsOf = "Texts.runsOf(Iterable, Int, Function)"

// fourFaults traces one run of a build, in which each fault fails tests of its own.
func (p parcels) fourFaults(build ...string) {
	p.edit("Text.kt", "runs.last().add", "runs[runs.size].add")
	p.edit("Text.kt", "width - mark.length", "mark.length - width")
	p.edit("Customs.java", "/ 10", "/ 0")
	p.edit("Parcel.kt", "4 else 12", "4 else 11")
	traced := p.localize("run", append([]string{"--changes", "off", "--"}, build...)...)
	if traced.Tests.Total != 35 || traced.Tests.Failed != 6 || len(traced.Warnings) > 0 {
		p.Errorf("%v, with the warnings %q", traced.Tests, traced.Warnings)
	}
	p.holds(p.suspect(traced, "no van is tiny", runsOf), "The innermost project method on the failure's stack, at line 34", "Depot.vans()")
	p.holds(p.suspect(traced, "longName", "Texts.cut(String, Int, String)"), "at line 15", "threw")
	p.holds(p.suspect(traced, "one overseas", "Customs.duty(Parcel)"), "Depot.quote(Parcel)")
	p.holds(p.suspect(traced, "one overseas", "Depot.quote(Parcel)"), "quote(Parcel) threw")
	p.holds(p.suspect(traced, "TariffSpecTest.kt", "Zone.FAR.days(Boolean)"), "days(false) returned 11", "ZoneSpecTest.is slow()")

	p.Setenv("AGENTFL_CACHE_DIR", p.TempDir())
	untraced := p.localize("locate", "--rerun", "never", "--changes", "off")
	p.holds(p.suspect(untraced, "no van is tiny", runsOf), "at line 34")
}

func TestKotlinUnderMaven(t *testing.T) { newParcels(t, true).fourFaults("mvn", "-B", "-q", "test") }
