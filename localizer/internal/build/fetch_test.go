//go:build linux

package build

import (
	"path/filepath"
	"testing"
)

func TestFetchWithNoBuild(t *testing.T) {
	home := t.TempDir()
	write(t, home, ".m2/settings.xml", "<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>file://"+
		repository(t)+"</url></mirror></mirrors></settings>")
	t.Setenv("HOME", home)
	t.Setenv("GRADLE_USER_HOME", home)
	t.Setenv("MAVEN_ARGS", "")
	t.Setenv("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -Daether.offline.protocols=file -Duser.home="+home)
	want := filepath.Join(home, ".m2/repository/example/tiny/1/tiny-1.jar")
	same(t, "the jar", must(FetchAlone(t.Context(), "example", "tiny", "1")), want)
	_, err := FetchAlone(t.Context(), "example", "absent", "1")
	mentions(t, err, "mvn could not download it", "example:absent", "put absent-1.jar from Maven Central in "+home)

	t.Setenv("PATH", "")
	same(t, "the jar, with no Maven", must(FetchAlone(t.Context(), "example", "tiny", "1")), want)
	_, err = FetchAlone(t.Context(), "example", "absent", "1")
	mentions(t, err, "mvn is not on PATH: install Maven, or put absent-1.jar")
}
