package build

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

//go:embed gradle/*.gradle
var scripts embed.FS

// initScript returns the arguments that add one of our scripts to a build. A script's text never
// varies, so Gradle compiles it once; what varies comes in the environment.
func initScript(name string) ([]string, error) {
	text, err := scripts.ReadFile("gradle/" + name + ".gradle")
	if err != nil {
		return nil, err
	}
	dir, err := cache.Dir()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(text)
	path := filepath.Join(dir, "gradle", fmt.Sprintf("%s-%x.gradle", name, sum[:4]))
	if readText(path) != string(text) {
		err = cache.WriteFile(path, text)
	}
	return []string{"--init-script", path}, err
}

// gradleRequest is what rerun.gradle and fetch.gradle read.
type gradleRequest struct {
	Option string `json:"option,omitempty"`
	// Classes maps a folder of reports in the copy, or "" where that is unknown, to patterns of tests.
	Classes map[string][]string `json:"classes,omitempty"`
	Copy    string              `json:"copy"`
	// Tested is when the user's build wrote the oldest of the classes' reports, in Unix milliseconds, or 0.
	Tested   int64  `json:"tested"`
	Artifact string `json:"artifact,omitempty"`
}

func (m *mirror) testWithGradle(ctx context.Context, r request) (*output, error) {
	asked := gradleRequest{Option: r.option, Classes: map[string][]string{}, Tested: m.testedAt(r.classes)}
	for _, class := range r.classes {
		dir := ""
		if class.Run != nil && m.copies(class.Run.Report) {
			dir = m.at(filepath.Dir(class.Run.Report))
		}
		for _, method := range class.narrowing() {
			asked.Classes[dir] = append(asked.Classes[dir], class.Name+"."+method+"*", class.Name+"$*."+method+"*")
		}
		if class.narrowing() == nil {
			asked.Classes[dir] = append(asked.Classes[dir], class.Name, class.Name+"$*")
		}
	}
	log := &output{}
	return log, m.runGradle(ctx, "rerun", asked, slices.Concat([]string{"--continue"}, r.args, []string{"agentflTest"}), log)
}

func (m *mirror) testedAt(classes []Class) int64 {
	oldest := int64(math.MaxInt64)
	for _, class := range classes {
		if class.Run == nil || class.Run.Tool != testrun.Gradle || !m.copies(class.Run.Report) {
			return 0
		}
		oldest = min(oldest, class.Run.Time.UnixMilli())
	}
	// Our own reports say nothing about the user's classes.
	published, err := os.Stat(filepath.Join(m.slot, publishedFile))
	if len(classes) == 0 || err == nil && oldest <= published.ModTime().UnixMilli() {
		return 0
	}
	return max(oldest, 0)
}

// runGradle runs one of our scripts in the copy. A daemon of the user's serves it if one is idle.
// One that has to be started ends with the run, or soon after where we cannot find it.
func (m *mirror) runGradle(ctx context.Context, script string, asked gradleRequest, args []string, log *output) error {
	own, err := initScript(script)
	if err != nil {
		return err
	}
	asked.Copy = m.at(m.top)
	data, err := json.Marshal(asked)
	if err != nil {
		return err
	}
	path := filepath.Join(m.slot, "request.json")
	if err := cache.WriteFile(path, data); err != nil {
		return err
	}
	own = append(own, "--console=plain", "-Dorg.gradle.daemon.idletimeout=10000",
		// Each request differs, so an entry of the configuration cache would never be used again.
		"-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.unsafe.configuration-cache=false",
		"-Dorg.gradle.isolated-projects=false", "-Dorg.gradle.unsafe.isolated-projects=false")
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.HasSuffix(arg, "-scan") }) {
		own = append(own, "--no-scan")
	}
	return m.run(ctx, append(own, args...), []string{"AGENTFL_REQUEST=" + path}, log)
}
