// Command kotlin measures how well faults in Kotlin are ranked and proved. It injects each fault of
// faults.json into a copy of e2e/testdata/parcels. Results are kept, so a run goes on where the last ended.
//
//	go run ./bench/kotlin [-units] rank
//	go run ./bench/kotlin [-sample N] prove mvn|gradle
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
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/localizer"
)

//go:embed faults.json
var faultList []byte

// fault replaces Right by Wrong in a file. Label starts the label of the suspect that holds it.
type fault struct {
	Shape, File, Right, Wrong, Label string

	id string
}

func main() {
	units := flag.Bool("units", false, "add the unit tests of testdata to those that go through the project's front")
	sample := flag.Int("sample", 0, "faults to draw; 0 gives all")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, strings.Join(flag.Args(), " "), *units, *sample)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, command string, units bool, sample int) error {
	var faults []fault
	work, err := corpus.Dir()
	if work = filepath.Join(work, "kotlin"); units {
		work += "-units"
	}
	err = errors.Join(err, json.Unmarshal(faultList, &faults), os.Setenv("AGENTFL_CACHE_DIR", filepath.Join(work, "cache")))
	if err != nil {
		return err
	}
	for i := range faults {
		faults[i].id = fmt.Sprintf("fault%02d", i+1)
	}
	if 0 < sample && sample < len(faults) {
		faults = corpus.Shuffled(faults, func(f fault) string { return f.id })[:sample]
	}
	switch command {
	case "rank":
		return rank(ctx, work, units, faults)
	case "prove mvn", "prove gradle":
		tool := strings.TrimPrefix(command, "prove ")
		return prove(ctx, project{filepath.Join(work, tool), tool, units}, faults)
	}
	return fmt.Errorf("the commands are rank, prove mvn and prove gradle, not %q", command)
}

// suspect returns the faulty element as the first fault of a result has it. Its rank is 0 if it is not there.
func (f fault) suspect(result *localizer.Result) localizer.Suspect {
	if len(result.Faults) > 0 {
		suspects := result.Faults[0].Suspects
		if i := slices.IndexFunc(suspects, func(s localizer.Suspect) bool { return strings.HasPrefix(s.Label, f.Label) }); i >= 0 {
			return suspects[i]
		}
	}
	return localizer.Suspect{}
}
