package trial

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// quickStart suits a JVM that lives for seconds. The build's own flags come later, and win.
var quickStart = []string{
	"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xmx2g",
}

const quickCollector = "-XX:+UseSerialGC"

// notRepeated starts the arguments and variables that belong to the build's own run.
var notRepeated = []string{
	"-agentlib:jdwp", "-Xrunjdwp", "-Djava.class.path=", "-Dsun.java.command=", "-Dsurefire.", "-Djava.security.manager=worker.", "-DAGENTFL_RUN=",
	"-Djdk.module.", "AGENTFL_RUN=", "JAVA_TOOL_OPTIONS=", "_JAVA_OPTIONS=", "JDK_JAVA_OPTIONS=",
}

func repeated(items []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool {
		return slices.ContainsFunc(notRepeated, func(start string) bool { return strings.HasPrefix(item, start) }) || trace.IsOption(item)
	})
}

// startRunner starts a JVM as the build did. A warm one has only the libraries on its class path.
func (s *stage) startRunner(tracerOption, out string, warm bool) (*jvm, error) {
	args := slices.Clone(quickStart)
	if slices.ContainsFunc(s.launch.Args, func(arg string) bool { return strings.HasPrefix(arg, "-Dsurefire.") }) {
		args = append(args, "-ea") // Surefire turns assertions on in code.
	}
	// A JVM refuses two collectors.
	if !slices.ContainsFunc(s.launch.Args, func(arg string) bool { return strings.HasPrefix(arg, "-XX:+Use") && strings.HasSuffix(arg, "GC") }) {
		args = append(args, quickCollector)
	}
	for _, arg := range repeated(s.launch.Args) {
		if strings.HasPrefix(arg, "--") {
			for i, origin := range s.origins {
				arg = strings.ReplaceAll(arg, origin, s.clones[i])
			}
		}
		args = append(args, arg)
	}
	classPath := s.cloned(s.launch.ClassPath)
	if warm {
		classPath = slices.DeleteFunc(classPath, func(entry string) bool { return slices.Contains(s.clones, entry) })
	}
	j, err := s.start(append(args, tracerOption, "-cp", strings.Join(classPath, string(os.PathListSeparator)), trace.RunnerClass))
	if err == nil {
		j.out = out
	}
	return j, err
}

// jvm is a process that answers requests.
type jvm struct {
	requests io.WriteCloser
	// answers is closed when the process has gone.
	answers chan string
	output  *os.File
	stop    func(context.Context)
	// loads counts the times that it has loaded the project, and unchanged says whether the last had no change.
	loads     int
	unchanged bool
	// out is the folder of its traces.
	out string
}

func (s *stage) start(args []string) (*jvm, error) {
	cmd, err := build.Java(s.launch.JavaHome, s.dir, args)
	if err != nil {
		return nil, err
	}
	cmd.Dir, cmd.Env = s.launch.Dir, repeated(s.launch.Env)
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, written, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer written.Close()
	cmd.Stdout = written
	stop, err := build.Start(cmd)
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	j := &jvm{requests: requests, answers: make(chan string), output: output, stop: stop}
	go func() {
		defer close(j.answers)
		for lines := bufio.NewReader(output); ; {
			line, _, err := lines.ReadLine()
			if err != nil {
				return
			}
			if answer := string(line); strings.HasPrefix(answer, trace.AnswerMark) {
				j.answers <- answer
			}
		}
	}()
	return j, nil
}

var errGone = errors.New("the JVM ended")

// ask returns the lines of the answer. After an error the JVM is of no more use.
func (j *jvm) ask(ctx context.Context, request []string, limit time.Duration) (answer []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// A JVM that does not read must not hold us. One that has gone shows by its output.
	go func() { _, _ = io.WriteString(j.requests, strings.Join(request, "\n")+"\n\n") }()
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case line, alive := <-j.answers:
			if !alive {
				return nil, errGone
			} else if line == trace.Done {
				return answer, nil
			}
			answer = append(answer, strings.TrimPrefix(line, trace.AnswerMark))
		}
	}
}

func (j *jvm) end(ctx context.Context) {
	_ = j.requests.Close()
	j.stop(ctx)
	_ = j.output.Close()
	for alive := true; alive; {
		_, alive = <-j.answers
	}
}
