package trace

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEndsOfTheJVM(t *testing.T) {
	t.Parallel()
	f, jar := unpack(t, "app", "ends"), tracerJar(t)
	path := f.compile(t, 8)
	const exit = "java.lang.System.exit app.DeathTest.die(DeathTest.java:11) app.DeathTest.dies(DeathTest.java:6)"
	for _, test := range []struct {
		way           string
		jdk           int
		summary, exit string
	}{
		{"exit", 8, " a\n", exit},
		{"exit", 25, " a\n", exit},
		{"thread", 17, " a\n", "java.lang.Runtime.exit app.DeathTest.lambda$die$0(DeathTest.java:13)"},
		{"halt", 17, " a\n", ""},
		{"crash", 17, "", ""},
	} {
		t.Run(fmt.Sprint(test.way, test.jdk), func(t *testing.T) {
			option, out := f.attach(t, jar, true)
			command := junitCore(t, test.jdk, path, "app.DeathTest", option, "-Dway="+test.way,
				"-XX:+IgnoreUnrecognizedVMOptions", "-XX:-CreateCoredumpOnCrash")
			command.Dir = t.TempDir()
			_ = command.Run() // It dies.
			set := mustRead(t, out)
			if want := "DeathTest.dies unfinished:" + test.summary; len(set.Traces) != 1 || !strings.HasPrefix(summary(set), want) {
				t.Fatalf("want %q, got %q", want, summary(set))
			}
			var got []string
			for i, frame := range set.Traces[0].Exit {
				if i == 0 {
					got = append(got, frame.Class+"."+frame.Method)
				} else if strings.HasPrefix(frame.Class, "app.") {
					got = append(got, fmt.Sprintf("%s.%s(%s:%d)", frame.Class, frame.Method, frame.File, frame.Line))
				}
			}
			if strings.Join(got, " ") != test.exit {
				t.Errorf("want the call %q, got %q", test.exit, got)
			}
		})
	}

	t.Run("a class loaded before the tracer", func(t *testing.T) {
		option, out := f.attach(t, jar, false)
		_ = junitCore(t, 17, path, "app.DeathTest", option, "-Dway=exit", "-Djava.system.class.loader=app.EarlyLoader").Run()
		set, err := Read(t.Context(), out)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(set.Untraced, []string{"app.EarlyLoader"}) || len(set.Warnings) != 1 {
			t.Errorf("untraced %q, with warnings %q", set.Untraced, set.Warnings)
		}
	})
}
