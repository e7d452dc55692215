// Command kotlin measures how well faults in Kotlin are ranked and proved. It injects each fault of
// faults.json into a copy of e2e/testdata/parcels. Results are kept, so a run goes on where the last ended.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
)

//go:embed faults.json
var faultList []byte

// fault replaces Right by Wrong in a file. Label starts the label of the suspect that holds it.
type fault struct {
	Shape, File, Right, Wrong, Label string

	dir string
}

var units = flag.Bool("units", false, "add the unit tests of testdata to those that go through the project's front")

func main() {
	work := flag.String("work", filepath.Join(os.TempDir(), "agentfl-kotlin"), "folder for the projects and the results")
	limit := flag.Duration("for", 24*time.Hour, "start no new step after this time")
	prove := flag.Bool("prove", true, "also prove each fault as an edit, which takes several builds")
	flag.Parse()
	if *units {
		*work += "-units"
	}
	if err := run(*work, time.Now().Add(*limit), *prove); err != nil {
		log.Fatal(err)
	}
}

func run(work string, end time.Time, prove bool) error {
	var faults []*fault
	if err := errors.Join(json.Unmarshal(faultList, &faults), os.Setenv("AGENTFL_CACHE_DIR", filepath.Join(work, "cache")), os.Unsetenv("AGENTFL_MODEL")); err != nil {
		return err
	}
	for i, f := range faults {
		f.dir = filepath.Join(work, fmt.Sprintf("fault%02d", i+1))
	}
	if err := compile(work, faults); err != nil {
		return err
	}
	steps := []string{"ranked", "proved"}
	if !prove {
		steps = steps[:1]
	}
	for _, step := range steps {
		for _, f := range faults {
			if f.result(step) == nil && time.Now().Before(end) {
				if err := f.take(step); err != nil {
					return fmt.Errorf("%s: %w", f.Shape, err)
				}
			}
		}
	}
	report(faults)
	return nil
}

func command(dir string, args ...string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return nil
}

// compile builds all the projects that lack classes in one run of Maven, which keeps the compiler warm.
func compile(work string, faults []*fault) error {
	modules := ""
	for _, f := range faults {
		if _, err := os.Stat(filepath.Join(f.dir, "target/test-classes/post/LabelsTest.class")); err == nil {
			continue
		}
		if err := f.inject(); err != nil {
			return err
		}
		modules += "<module>" + filepath.Base(f.dir) + "</module>"
	}
	if modules == "" {
		return nil
	}
	pom := "<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>all</artifactId><version>1</version>" +
		"<packaging>pom</packaging><modules>" + modules + "</modules></project>"
	if err := os.WriteFile(filepath.Join(work, "all.xml"), []byte(pom), 0o644); err != nil {
		return err
	}
	return command(work, "mvn", "-B", "-q", "-f", "all.xml", "test-compile")
}

// inject commits the right project, and then makes the fault as an edit.
func (f *fault) inject() error {
	replace := func(name, old, replacement string) error {
		data, err := os.ReadFile(filepath.Join(f.dir, name))
		if err != nil || !strings.Contains(string(data), old) {
			return errors.Join(err, fmt.Errorf("%s does not hold %q", name, old))
		}
		return os.WriteFile(filepath.Join(f.dir, name), []byte(strings.Replace(string(data), old, replacement, 1)), 0o644)
	}
	return errors.Join(
		os.RemoveAll(f.dir),
		os.CopyFS(f.dir, os.DirFS(testenv.Repo("e2e", "testdata", "parcels"))),
		os.RemoveAll(filepath.Join(f.dir, "src", "frameworks")),
		f.addUnitTests(),
		replace("pom.xml", ">parcels<", ">"+filepath.Base(f.dir)+"<"),
		command(f.dir, "git", "init", "--quiet"),
		command(f.dir, "git", "add", "."),
		command(f.dir, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Start"),
		replace("src/main/kotlin/post/"+f.File, f.Right, f.Wrong),
	)
}

func (f *fault) addUnitTests() error {
	if !*units {
		return nil
	}
	return os.CopyFS(filepath.Join(f.dir, "src", "test", "kotlin"), os.DirFS(testenv.Repo("bench", "kotlin", "testdata")))
}

func (f *fault) take(step string) (err error) {
	var result *localizer.Result
	if step == "ranked" {
		tests := localizer.Command{Args: []string{"mvn", "-B", "-q", "surefire:test"}}
		_, result, err = localizer.Run(context.Background(), f.dir, tests, localizer.Options{}, nil)
	} else {
		result, err = localizer.Localize(context.Background(), f.dir, localizer.Options{Rerun: true, Changes: true, Prove: true}, nil)
	}
	if err != nil {
		return err
	}
	data, err := json.Marshal(result)
	return errors.Join(err, os.WriteFile(f.dir+"."+step+".json", data, 0o644))
}

// result returns nil if the step has not been taken.
func (f *fault) result(step string) (result *localizer.Result) {
	data, err := os.ReadFile(f.dir + "." + step + ".json")
	if err != nil || json.Unmarshal(data, &result) != nil {
		return nil
	}
	return result
}

// suspect returns the faulty element as the first fault of a result has it. Its rank is 0 if it is not there.
func (f *fault) suspect(result *localizer.Result) localizer.Suspect {
	if len(result.Faults) > 0 {
		suspects := result.Faults[0].Suspects
		if i := slices.IndexFunc(suspects, func(s localizer.Suspect) bool { return strings.HasPrefix(s.Label, f.Label) }); i >= 0 {
			return suspects[i]
		}
	}
	return localizer.Suspect{}
}

func report(faults []*fault) {
	var ranked, first, top5, tried, proved int
	for _, f := range faults {
		result := f.result("ranked")
		if result == nil {
			continue
		}
		rank, proof := f.suspect(result).Rank, ""
		if ranked++; rank == 1 {
			first++
		}
		if 1 <= rank && rank <= 5 {
			top5++
		}
		if edit := f.result("proved"); edit != nil {
			tried++
			if proof = "not proved"; f.suspect(edit).Proof != nil {
				proved, proof = proved+1, "proved"
			}
		}
		fmt.Printf("%-8s %-42s %2d failed, rank %2d  %s\n", filepath.Base(f.dir), f.Shape, result.Tests.Failed, rank, proof)
	}
	fmt.Printf("Of %d faults, %d are ranked: %d first, %d in the top 5. As edits, %d of %d are proved.\n", len(faults), ranked, first, top5, proved, tried)
}
