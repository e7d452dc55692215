//go:build linux

package build

import (
	"os"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func TestWrapperThatCannotStart(t *testing.T) {
	const (
		maven, gradle = ".mvn/wrapper/maven-wrapper.properties", "gradle/wrapper/gradle-wrapper.properties"
		jar, script   = "gradle/wrapper/gradle-wrapper.jar", "#!/bin/sh\necho no route >&2\nexit 1\n"
		address       = "distributionUrl=http\\://127.0.0.1:1/"
	)
	t.Setenv("MAVEN_USER_HOME", t.TempDir())
	t.Setenv("GRADLE_USER_HOME", t.TempDir())
	for want, files := range map[string][]string{
		"yet to download apache-maven-3.9.9-bin.zip from 127.0.0.1": {"pom.xml", "", "mvnw", script, maven, address + "apache-maven-3.9.9-bin.zip"},
		"Windows line endings":          {"pom.xml", "", "mvnw", "#!/bin/sh\r\n", maven, address},
		"has no distributionUrl":        {"pom.xml", "", "mvnw", script, maven, ""},
		"gradle-wrapper.jar is no jar":  {"build.gradle", "", "gradlew", script, gradle, address, jar, "version lfs"},
		"/gone/gradle.zip, does not ex": {"build.gradle", "", "gradlew", script, gradle, "distributionUrl=file\\:/gone/gradle.zip", jar, "PK"},
	} {
		p := must(Detect(tree(t, files...)))
		_, err := p.ToolVersion(t.Context())
		mentions(t, err, want, "--build-tool installed")
		outcome, err := p.RunAll(t.Context(), "")
		mentions(t, err, "did not start", "--build-tool installed", "buildTool")
		same(t, "it counts as the project's failure", outcome.Failure != nil, false)
	}

	testenv.Isolate(t)
	root := testenv.Project(t, "testdata/testng")
	write(t, root, "mvnw", script, maven, address)
	p := must(Detect(root))
	p.UseInstalledTool()
	check(t, errorOf(p.RerunReports(t.Context(), "", []Class{{Name: "rates.RegionCheck", Run: runAt(t, root+"/target/surefire-reports/TEST-x.xml")}}, 0, ignoreReports)))
	t.Setenv("PATH", os.DevNull)
	_, err := p.ToolVersion(t.Context())
	mentions(t, err, "mvn is not on PATH", "--build-tool")
}
