package trace

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"
)

func TestLoads(t *testing.T) {
	t.Parallel()
	f, jar := unpack(t, "loads"), tracerJar(t)
	classPath := f.compile(t, 8) + string(os.PathListSeparator) + filepath.Join(f.dir, "src/test/resources")
	names := func(loads []Load) (names []string) {
		for _, load := range loads {
			names = append(names, cmp.Or(load.Class, path.Base(load.File)))
		}
		return names
	}
	for _, jdk := range []int{8, 17, 25} {
		t.Run(fmt.Sprint("JDK ", jdk), func(t *testing.T) {
			out := filepath.Join(t.TempDir(), "traces")
			resources := []string{"a/cached.txt", "a/page one.html", "a/rates.csv", "a/later.txt"}
			option, err := Config{Jar: jar, Out: out, Classes: f.classes, Resources: resources, Detail: true}.Option()
			if err != nil {
				t.Fatal(err)
			}
			command := junitCore(t, jdk, classPath, "app.LoadTest", option)
			command.Dir = f.dir
			_ = command.Run() // It fails.
			traces := mustRead(t, out).Traces
			if len(traces) != 3 || traces[0].Loaded != nil {
				t.Fatalf("got %+v", traces)
			}
			own := []string{"app.Rate", "page one.html", "rates.csv"}
			if got := names(traces[1].Loaded); !slices.Equal(got, own) {
				t.Errorf("the failed test loaded %q", got)
			}
			if got := names(traces[1].LoadedSoFar); !slices.Equal(got, append([]string{"app.LoadTest", "cached.txt"}, own...)) {
				t.Errorf("its JVM had loaded %q", got)
			}
		})
	}
}
