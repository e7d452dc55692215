package trace

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Config says what to trace.
type Config struct {
	// Jar is the result of the function Jar. Out is an empty folder for the traces.
	Jar, Out string
	// Classes are the binary names of the top-level classes to trace.
	Classes []string
	// Resources are the paths of the project's files whose opening is noted, under Detail.
	Resources []string
	// Detail adds counts, order, callers, values and loads for failed tests, as far as their quota goes.
	Detail bool
	// Outcomes leaves out the lines that tests run.
	Outcomes bool
	// Launch adds how each JVM was started.
	Launch bool
	// Results adds what a report would tell: exceptions and disabled tests. Under a debugger it also
	// turns Detail off, whose probes would disturb stepping.
	Results bool
	// Watch are lines whose values are wanted, and Branches those whose conditions a trial may invert.
	// Their classes must be among Classes.
	Watch, Branches []Target
}

// Target is a range of lines of a top-level class, its nested classes and lambdas included.
type Target struct {
	Class            string
	FromLine, ToLine int
}

// The manifest has a jar of its own: on the boot class path it would hide the application's.
func manifest(entry string) []byte {
	return []byte("Manifest-Version: 1.0\r\n" +
		"Premain-Class: " + entry + "\r\n" +
		"Boot-Class-Path: classes.jar\r\n" +
		"Can-Retransform-Classes: true\r\n\r\n")
}

// Option writes what the tracer needs under Out, and returns the JVM option that attaches it, as
// one unquoted argument. A JVM that runs no tests writes nothing. Out must outlast the start of
// every JVM that gets the option.
func (c Config) Option() (string, error) {
	out, err := filepath.Abs(c.Out)
	if err != nil {
		return "", err
	}
	if strings.Contains(out, "=") {
		return "", fmt.Errorf("the JVM cannot load the tracer from %s, which holds '=': set AGENTFL_CACHE_DIR to another folder", out)
	}
	classes, err := os.ReadFile(c.Jar)
	if err != nil {
		return "", fmt.Errorf("reading the tracer: %w", err)
	}
	launcher, err := zipOf(map[string][]byte{"META-INF/MANIFEST.MF": manifest("java.agentfl.Agent")})
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(out, 0o700); err != nil {
		return "", err
	}
	for name, data := range map[string][]byte{"classes.jar": classes, "agent.jar": launcher, "config": c.encode()} {
		if err := os.WriteFile(filepath.Join(out, name), data, 0o600); err != nil {
			return "", fmt.Errorf("preparing the tracer: %w", err)
		}
	}
	return "-javaagent:" + filepath.Join(out, "agent.jar") + "=" + percentEncoded(out), nil
}

// percentEncoded spells a path for an agent's argument, which the JVM decodes wrongly outside ASCII.
// It writes ~ for %, which a batch file such as mvn.cmd takes for a variable.
func percentEncoded(path string) string {
	return strings.NewReplacer("%2F", "/", "%3A", ":", "~", "~7E", "%", "~").Replace(url.QueryEscape(filepath.ToSlash(path)))
}

// IsOption reports whether a JVM's argument is one that [Config.Option] or [Standing] gave.
func IsOption(arg string) bool {
	jar, escaped, _ := strings.Cut(arg, "=")
	out, err := url.QueryUnescape(strings.ReplaceAll(escaped, "~", "%"))
	// The JVM may have garbled what is not ASCII in the first path.
	return err == nil && strings.HasPrefix(jar, "-javaagent:") &&
		(strings.HasSuffix(jar, filepath.Join(filepath.Base(out), "agent.jar")) || strings.HasSuffix(jar, filepath.Join(standingDir, starterJar)))
}

// encode writes the lines that Agent.java reads.
func (c Config) encode() []byte {
	var text []byte
	if c.Detail {
		text = fmt.Appendf(text, "detail %d %d %d\n", detailOfAnyClass, detailOfEachClass, detailInAll)
		for _, file := range c.Resources {
			if !strings.ContainsAny(file, "\r\n") {
				text = fmt.Appendf(text, "file %s\n", path.Base(file))
			}
		}
	}
	for _, class := range c.Classes {
		text = fmt.Appendf(text, "class %s\n", internalName(class))
	}
	if c.Outcomes {
		text = append(text, "outcomes\n"...)
	}
	if c.Launch {
		text = append(text, "launch\n"...)
	}
	if c.Results {
		text = append(text, "results\n"...)
	}
	for word, targets := range map[string][]Target{"watch": c.Watch, "target": c.Branches} {
		for _, t := range targets {
			text = fmt.Appendf(text, "%s %s %d %d\n", word, internalName(t.Class), min(t.FromLine, math.MaxInt32), min(t.ToLine, math.MaxInt32))
		}
	}
	return text
}

// internalName gives one word, even for a name from broken source: a bad line would stop the JVM.
func internalName(class string) string {
	return cmp.Or(strings.ReplaceAll(strings.Join(strings.Fields(class), "?"), ".", "/"), "?")
}
