package build

import (
	"cmp"
	"crypto/md5"
	"errors"
	"fmt"
	"io/fs"
	"math/big"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// wrapper returns the path of the wrapper script to run, or "" if the build has none with its
// settings, or the user chose the installed tool.
func (u unit) wrapper() string {
	l := launchers[u.tool]
	name := l.wrapper
	if runtime.GOOS == "windows" {
		name = l.windowsWrapper
	}
	dir := nearest(u.dir, name)
	if u.installed || dir == "" || !holds(dir, l.properties) || u.tool == testrun.Gradle && !holds(dir, l.jar) {
		return ""
	}
	return filepath.Join(dir, name)
}

// UseInstalledTool makes builds run with mvn or gradle from PATH, even where there is a wrapper.
// Call it before any other method.
func (p *Project) UseInstalledTool() {
	for i := range p.units {
		p.units[i].installed = true
	}
}

func (u unit) wrapperAdvice() string {
	l := launchers[u.tool]
	return fmt.Sprintf("make `%s --version` work, or use the installed %s with --build-tool installed (the setting buildTool)", l.wrapper, l.program)
}

var wrapperSetting = regexp.MustCompile(`(?m)^[ \t]*(\w+)[ \t]*[=:][ \t]*(.*?)\s*$`)

// checkWrapper says what keeps a wrapper from starting its tool as things are. It runs nothing,
// since the script is the project's code and would start a download.
func (u unit) checkWrapper(script string) error {
	dir, l, text := filepath.Dir(script), launchers[u.tool], readText(script)
	settings := map[string]string{}
	for _, match := range wrapperSetting.FindAllStringSubmatch(readText(dir, l.properties), -1) {
		settings[match[1]] = strings.NewReplacer(`\\`, `\`, `\`, "").Replace(match[2])
	}
	first, _, _ := strings.Cut(text, "\n")
	needsJar := u.tool == testrun.Gradle || strings.Contains(text, path.Base(l.jar))
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("it is empty, or cannot be read")
	case runtime.GOOS != "windows" && strings.HasSuffix(first, "\r"):
		return errors.New("it has Windows line endings")
	case settings["distributionUrl"] == "":
		return fmt.Errorf("%s has no distributionUrl", l.properties)
	case needsJar && !holds(dir, l.jar):
		return fmt.Errorf("it has yet to download %s", l.jar)
	case needsJar && !strings.HasPrefix(readText(dir, l.jar), "PK"):
		return fmt.Errorf("%s is no jar", l.jar)
	case u.unpacked(dir, settings):
		return nil
	}
	source, err := url.Parse(settings["distributionUrl"])
	if err != nil {
		return fmt.Errorf("the distributionUrl in %s is no URL", l.properties)
	}
	if source.Scheme != "file" && source.Scheme != "" {
		return fmt.Errorf("it has yet to download %s from %s", path.Base(source.Path), source.Hostname())
	}
	if file := relativeTo(filepath.Dir(filepath.Join(dir, l.properties)), filePath(source.Path)); !holds(file, "") {
		return fmt.Errorf("its distribution, %s, does not exist", file)
	}
	return nil
}

// unpacked reports whether the wrapper's distribution is where the wrapper keeps it.
func (u unit) unpacked(dir string, settings map[string]string) bool {
	address := settings["distributionUrl"]
	name := strings.TrimSuffix(strings.TrimSuffix(path.Base(address), ".zip"), ".tar.gz")
	home, _ := os.UserHomeDir()
	base := cmp.Or(os.Getenv("MAVEN_USER_HOME"), filepath.Join(home, ".m2"))
	// The folder is named by a hash of the address, which differs among the versions of Maven's wrapper.
	patterns := []string{name + "/*/*/bin/mvn*", name + "/*/bin/mvn*", strings.TrimSuffix(name, "-bin") + "/*/bin/mvn*"}
	if strings.HasPrefix(name, "maven-mvnd-") {
		patterns = append(patterns, strings.TrimSuffix(name, "-bin")+"*/*/bin/mvnd*")
	}
	if u.tool == testrun.Gradle {
		base = cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(home, ".gradle"))
		hash := "*"
		if source, err := url.Parse(address); err == nil && source.IsAbs() && source.User == nil {
			sum := md5.Sum([]byte(address))
			hash = new(big.Int).SetBytes(sum[:]).Text(36)
		}
		patterns = []string{name + "/" + hash + "/*/bin/gradle"}
	}
	if settings["distributionBase"] == "PROJECT" {
		base = dir
	}
	dists := os.DirFS(filepath.Join(base, cmp.Or(settings["distributionPath"], "wrapper/dists")))
	for _, pattern := range patterns {
		if found, _ := fs.Glob(dists, pattern); len(found) > 0 {
			return true
		}
	}
	return false
}
