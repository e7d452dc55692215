package inputs

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

func TestWhatCountsAsAChange(t *testing.T) {
	root, languages := t.TempDir(), jvm.Join(java.Language)
	add := func(path string) *Project {
		t.Helper()
		path = filepath.Join(root, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("class A {}"), 0o644); err != nil {
			t.Fatal(err)
		}
		index, err := languages.Load(t.Context(), root, nil)
		if err != nil {
			t.Fatal(err)
		}
		project, err := Scan(t.Context(), root, index, languages)
		if err != nil {
			t.Fatal(err)
		}
		return project
	}
	before := add("pom.xml")
	for _, test := range []struct {
		path          string
		state, assets bool
	}{
		{"src/main/java/A.java", true, false},
		{"src/main/resources/build/rates.properties", true, true},
		{"src/main/kotlin/B.kt", true, true},
		{"lib/build.gradle.kts", true, true},
		{"lib/src/test/resources/rows.csv", true, true},
		{"gradle/libs.versions.toml", true, true},
		{".mvn/maven.config", true, true},
		{"README.md", false, false},
		{"result.json", false, false},
		{"lib/README.md", false, false},
		{"lib/build/resources/main/rows.csv", false, false},
		{"target/classes/pom.xml", false, false},
		{"src/main/java/.A.java.swp", false, false},
	} {
		after := add(test.path)
		listed := slices.Contains(after.EditedAfter(time.Time{}), test.path)
		if state, assets := after.State != before.State, after.Assets != before.Assets; state != test.state || assets != test.assets || listed != test.state {
			t.Errorf("%s: changed the state %v and the assets %v, and is listed %v", test.path, state, assets, listed)
		}
		before = after
	}
}
