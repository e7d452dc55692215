package junit

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// origin is what a folder's place tells of the runs whose reports are in it.
type origin struct {
	module, moduleName string
	tool               testrun.Tool
	task               string
}

func originOf(dir string) origin {
	var o origin
	o.module, o.moduleName = moduleOf(dir)
	// The folders above the module may have any name.
	names := strings.Split(filepath.ToSlash(strings.TrimPrefix(dir, o.module)), "/")
	switch results := slices.Index(names, "test-results"); {
	case slices.Contains(names, "failsafe-reports"):
		o.tool, o.task = testrun.Maven, testrun.Failsafe
	case slices.Contains(names, "surefire-reports"):
		o.tool, o.task = testrun.Maven, testrun.Surefire
	case results >= 0:
		o.tool = testrun.Gradle
		if results+1 < len(names) {
			o.task = names[results+1]
		}
	}
	return o
}

// shardName matches the folders that CI systems unpack a job's files into.
var shardName = regexp.MustCompile(`(?i)shard|attempt|artifact|results|reports|(^|job|node|part|split|run)[-_ ]?\d+$`)

// moduleOf finds the module whose reports are in dir. If only its output was downloaded, it has a
// name but no path.
func moduleOf(dir string) (path, name string) {
	for {
		parent := filepath.Dir(dir)
		switch {
		case hasBuildFile(dir):
			return dir, filepath.Base(dir)
		case parent == dir:
			return "", ""
		case !isOutputName(filepath.Base(dir)):
			dir = parent
		case hasBuildFile(parent) || exists(filepath.Join(parent, "src")):
			return parent, filepath.Base(parent)
		case shardName.MatchString(filepath.Base(parent)):
			return "", ""
		default:
			return "", filepath.Base(parent)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
