package trace

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// standing is a project whose tests get the standing option.
type standing struct {
	*testing.T
	root, path, option, installed string
	inbox                         Inbox
}

func (s standing) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s standing) run(jdk int) {
	s.Helper()
	pass(s, junitCore(s, jdk, s.path, "app.SumsTest", s.option))
}

// take returns the methods that each waiting test ran.
func (s standing) take() (ran []string) {
	s.Helper()
	files := s.inbox.Waiting()
	set, err := ReadFiles(s.Context(), files)
	s.check(err)
	s.check(s.inbox.Taken(files))
	for _, trace := range set.Traces {
		words := []string{trace.Method + ":"}
		for _, run := range trace.Runs {
			if run.Method.Class == "app.Sums" && run.Method.Name != "<clinit>" {
				words = append(words, run.Method.Name)
			}
		}
		ran = append(ran, strings.Join(words, " "))
	}
	return append(ran, set.Warnings...)
}

func (s standing) expectTraces() {
	s.Helper()
	if got, want := s.take(), []string{"doubles: twice", "sums: <init> twice upTo"}; !slices.Equal(got, want) {
		s.Errorf("traces %q, want %q", got, want)
	}
}

func TestStandingOption(t *testing.T) {
	jar, f := tracerJar(t), unpack(t, "standing")
	path := f.compile(t, 17, "-g", "-source", "8", "-target", "8", "-nowarn")
	for name, test := range map[string]func(standing){
		"on each JDK": func(s standing) {
			for _, jdk := range []int{8, 17, 25} {
				s.run(jdk)
				s.expectTraces()
			}
		},
		"after the cache is deleted": func(s standing) {
			s.run(17)
			s.check(os.RemoveAll(filepath.Dir(filepath.Dir(string(s.inbox)))))
			s.run(17)
			s.expectTraces()
		},
		"after an upgrade": func(s standing) {
			// A release may ask for what an installed tracer does not know, and a JVM may be running meanwhile.
			config, _ := filepath.Glob(filepath.Join(s.installed, "*", "config"))
			text, err := os.ReadFile(config[0])
			s.check(err)
			write(s, config[0], append(text, "something new\n"...))
			finish := s.startWaiting()
			next := withFile(s, jar, "next-release")
			renewStanding(next)
			option, err := Standing(next, s.root, s.inbox)
			s.check(err)
			if installed, _ := os.ReadFile(filepath.Join(s.installed, "classes.jar")); option != s.option || !strings.Contains(string(installed), "next-release") {
				s.Errorf("the option was %s and is %s, or its tracer is the old one", s.option, option)
			}
			s.check(finish(false))
			s.expectTraces()
			s.run(17)
			s.expectTraces()
		},
		"with the tracer damaged or gone": func(s standing) {
			for _, damage := range []func() error{
				func() error { return os.Truncate(filepath.Join(s.installed, "classes.jar"), 1000) },
				func() error { return os.Remove(filepath.Join(s.installed, "classes.jar")) },
			} {
				s.check(damage())
				s.run(8)
				s.run(17)
			}
			_, err := Standing(jar, s.root, s.inbox)
			s.check(err)
			s.run(17)
			s.expectTraces()
			config, _ := filepath.Glob(filepath.Join(s.installed, "*", "config"))
			write(s, config[0], []byte("detail of\ninbox\n"))
			s.run(17)
			s.check(os.Remove(config[0]))
			s.run(17)
		},
		"on a full disk": func(s standing) {
			// A limit on the size of files fails writes as a full disk does: at once, and part of the way.
			for _, blocks := range []string{"0", "1"} {
				java := junitCore(s, 17, s.path, "app.SumsTest", "-XX:-UsePerfData", s.option)
				pass(s, exec.Command("sh", append([]string{"-c", "ulimit -f " + blocks + `; exec "$@"`, "sh"}, java.Args...)...))
			}
			if got := s.take(); len(got) != 1 || !strings.Contains(got[0], "is cut off") {
				s.Errorf("of a cut-off file came %q", got)
			}
			s.check(os.RemoveAll(string(s.inbox)))
			write(s, string(s.inbox), nil)
			s.run(17)
		},
		"with no tracer to install": func(s standing) {
			if option, err := Standing("", s.root, s.inbox); option != s.option {
				s.Errorf("option %q, error %v", option, err)
			}
		},
		"beside a coverage agent": func(s standing) {
			coverage := func(options func(jacoco string) []string) []byte {
				file := filepath.Join(s.TempDir(), "jacoco.exec")
				pass(s, junitCore(s, 17, s.path, "app.SumsTest", options("-javaagent:"+classPath(s, "jacoco")+"=includes=app.Sums,sessionid=s,destfile="+file)...))
				data, err := os.ReadFile(file)
				s.check(err)
				return data[strings.Index(string(data), "app/Sums")-3:] // Before that are times.
			}
			alone := coverage(func(jacoco string) []string { return []string{jacoco} })
			for _, order := range []func(string) []string{
				func(jacoco string) []string { return []string{jacoco, s.option} },
				func(jacoco string) []string { return []string{s.option, jacoco} },
			} {
				if got := coverage(order); !slices.Equal(got, alone) {
					s.Errorf("coverage %x, want %x", got, alone)
				}
				s.expectTraces()
			}
		},
		"beside a debugger": func(s standing) {
			steps := func(option string) []string {
				out, err := exec.CommandContext(s.Context(), jdkTool(s, 17, "java"), quick[0], "-cp", s.path, "debugger.Stepper", quick[0]+` -cp "`+s.path+`" `+option).CombinedOutput()
				if err != nil || !strings.Contains(string(out), "app.Sums.twice:25 n=2\n") {
					s.Fatalf("%v\n%s", err, out)
				}
				return strings.Split(string(out), "\n")
			}
			if diff := cmp.Diff(steps(""), steps(`"`+s.option+`"`)); diff != "" {
				s.Errorf("steps (-without +with the tracer):\n%s", diff)
			}
			s.expectTraces()
		},
		"is taken in only when its JVM has ended": func(s standing) {
			finish := s.startWaiting()
			if waiting := s.inbox.Waiting(); len(waiting) > 0 || s.inbox.Stamp() != 0 {
				s.Errorf("%q are waiting", waiting)
			}
			_ = finish(true) // It is killed.
			stamp := s.inbox.Stamp()
			if got := s.take(); len(got) != 1 || stamp == 0 || s.inbox.Stamp() != stamp {
				s.Errorf("traces %q; the stamp was %d and is %d", got, stamp, s.inbox.Stamp())
			}
		},
		"keeps its inbox small": func(s standing) {
			oldest, large := write(s, filepath.Join(string(s.inbox), "1-0.trace"), nil), write(s, filepath.Join(string(s.inbox), "10-0.trace"), nil)
			s.check(os.Truncate(large, 257<<20))
			s.run(17)
			if _, err := os.Stat(oldest); err == nil {
				s.Error("the oldest file is still there")
			}
		},
		"stores no secret": func(s standing) {
			s.Setenv("MY_API_KEY", "hunter2")
			s.Setenv("MY_COLOUR", "teal")
			s.run(17)
			if data, _ := os.ReadFile(s.inbox.Waiting()[0]); strings.Contains(string(data), "hunter2") || !strings.Contains(string(data), "MY_COLOUR=teal") {
				s.Error("the file has the key, or lacks the colour")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			settings := filepath.Join(t.TempDir(), "my settings")
			t.Setenv("AGENTFL_CONFIG_DIR", settings)
			s := standing{T: t, root: f.dir, path: path, installed: filepath.Join(settings, standingDir), inbox: InboxIn(filepath.Join(t.TempDir(), "my cache", "project"))}
			var err error
			s.option, err = Standing(jar, s.root, s.inbox)
			if s.check(err); !IsOption(s.option) {
				t.Errorf("%s is not known for ours", s.option)
			}
			test(s)
		})
	}
}

// startWaiting starts the tests, and returns once the first is waiting for finish.
func (s standing) startWaiting() (finish func(kill bool) error) {
	s.Helper()
	java := junitCore(s, 17, s.path, "app.SumsTest", "-Dwait=true", s.option)
	in, err := java.StdinPipe()
	s.check(err)
	out, err := java.StdoutPipe()
	s.check(err)
	s.check(java.Start())
	for lines := bufio.NewScanner(out); !strings.HasSuffix(lines.Text(), "waiting"); {
		if !lines.Scan() {
			s.Fatal("the test never waited")
		}
	}
	return func(kill bool) error {
		if kill {
			s.check(java.Process.Kill())
		}
		s.check(in.Close())
		return java.Wait()
	}
}

// withFile returns a copy of a jar that also holds an empty file.
func withFile(s standing, jar, name string) string {
	dir := s.TempDir()
	data, err := os.ReadFile(jar)
	s.check(err)
	write(s, filepath.Join(dir, name), nil)
	copied := write(s, filepath.Join(dir, "next.jar"), data)
	s.check(exec.Command(jdkTool(s, 17, "jar"), "-uMf", copied, "-C", dir, name).Run())
	return copied
}
