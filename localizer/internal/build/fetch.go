package build

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Fetch returns the path of a jar: from Maven's or Gradle's downloads if it is there, and else
// through the build's own tool, repositories and credentials.
func (p *Project) Fetch(ctx context.Context, group, artifact, version string) (string, error) {
	if jar := downloaded(mavenOptions(p.Root, p.Args), group, artifact, version); jar != "" {
		return jar, nil
	}
	coordinates := group + ":" + artifact + ":" + version
	m, err := openMirror(ctx, p.units[0], p.Args...)
	if err != nil {
		return "", err
	}
	defer func() { m.close(ctx.Err() == nil) }()
	log := &output{}
	if m.tool == testrun.Gradle {
		err = m.runGradle(ctx, "fetch", gradleRequest{Artifact: coordinates}, append([]string{"agentflFetch"}, p.Args...), log)
	} else {
		err = m.fetchWithMaven(ctx, group, artifact, version, p.Args, log)
	}
	jar := log.found
	if m.tool == testrun.Maven {
		jar = artifactPath(log.found, group, artifact, version, "jar")
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case log.found != "" && holds(jar, ""):
		return jar, nil
	case err == nil:
		err = fmt.Errorf("%s did not say where it put the file: check that your own build runs", m.tool)
	}
	return "", fmt.Errorf("cannot download %s: %w", coordinates, err)
}

// FetchAlone is [Project.Fetch] where there is no build. An installed Maven downloads the jar, from
// the repositories of the user's settings.
func FetchAlone(ctx context.Context, group, artifact, version string) (string, error) {
	dir, err := os.MkdirTemp("", "agentfl-fetch-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	// Else Maven would take options from any .mvn in a folder above.
	if err := os.Mkdir(filepath.Join(dir, ".mvn"), 0o700); err != nil {
		return "", err
	}
	options := mavenOptions(dir, nil)
	if jar := downloaded(options, group, artifact, version); jar != "" {
		return jar, nil
	}
	byHand := "put " + artifact + "-" + version + ".jar from Maven Central in " +
		filepath.Dir(artifactPath(localRepository(options), group, artifact, version, "jar"))
	maven, err := exec.LookPath("mvn")
	if err != nil {
		return "", fmt.Errorf("there is no Maven or Gradle build to download it, and mvn is not on PATH: install Maven, or %s", byHand)
	}
	if err := os.WriteFile(filepath.Join(dir, "pom.xml"), fmt.Appendf(nil, fetchPOM, "", group, artifact, version), 0o600); err != nil {
		return "", err
	}
	cmd, log := exec.Command(maven, "--batch-mode", "-X", "validate"), &output{}
	cmd.Dir = dir
	err = runLogged(ctx, cmd, filepath.Join(dir, "log"), log)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if jar := artifactPath(log.found, group, artifact, version, "jar"); log.found != "" && holds(jar, "") {
		return jar, nil
	}
	cause := log.lastLines()
	if len(log.problems) > 0 {
		cause = log.problems[0]
	} else if cause == "" && err != nil {
		cause = err.Error()
	}
	return "", fmt.Errorf("mvn could not download it (%s): check the repositories in Maven's settings, or %s", oneLine(cause), byHand)
}

func downloaded(mavenOptions []string, group, artifact, version string) string {
	if jar := artifactPath(localRepository(mavenOptions), group, artifact, version, "jar"); filepath.IsAbs(jar) && holds(jar, "") {
		return jar
	}
	home, _ := os.UserHomeDir()
	dir := filepath.Join(cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(home, ".gradle")),
		"caches", "modules-2", "files-2.1", group, artifact, version)
	checksums, _ := os.ReadDir(dir)
	for _, checksum := range checksums {
		if jar := filepath.Join(dir, checksum.Name(), artifact+"-"+version+".jar"); holds(jar, "") {
			return jar
		}
	}
	return ""
}

// fetchPOM names the jar as a build extension, which Maven resolves without downloading any plugin.
const fetchPOM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>agentfl</groupId><artifactId>fetch</artifactId><version>1</version><packaging>pom</packaging>
  <pluginRepositories>%s</pluginRepositories>
  <build><extensions><extension>
    <groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>
  </extension></extensions></build>
</project>
`

func (m *mirror) fetchWithMaven(ctx context.Context, group, artifact, version string, args []string, log *output) error {
	var repositories strings.Builder
	seen := map[string]bool{}
	for _, p := range m.reactor.poms {
		for _, r := range p.Repositories {
			if !seen[r.ID] && !strings.Contains(r.URL, "${") {
				seen[r.ID] = true
				fmt.Fprintf(&repositories, "<pluginRepository><id>%s</id><url>%s</url></pluginRepository>",
					html.EscapeString(r.ID), html.EscapeString(r.URL))
			}
		}
	}
	path := filepath.Join(m.at(m.dir), "agentfl-fetch.xml")
	if err := os.WriteFile(path, fmt.Appendf(nil, fetchPOM, &repositories, group, artifact, version), 0o600); err != nil {
		return err
	}
	defer os.Remove(path)
	// Only the debug output names the local repository.
	return m.run(ctx, append(withoutModules(args), "--batch-mode", "-X", "--file", path, "validate"), nil, log)
}
