package trace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Config says what to trace.
type Config struct {
	// Jar is the result of the function Jar. Out is an empty folder for the traces.
	Jar, Out string
	// Classes are the binary names of the top-level classes to trace.
	Classes []string
	// Detail adds counts, order, callers and values for failed tests.
	Detail bool
}

// The manifest has a jar of its own: on the boot class path it would hide the application's.
const manifest = "Manifest-Version: 1.0\r\n" +
	"Premain-Class: agentfl.agent.Agent\r\n" +
	"Boot-Class-Path: classes.jar\r\n" +
	"Can-Retransform-Classes: true\r\n\r\n"

// Option writes what the agent needs under Out, and returns the JVM option that attaches it, as
// one unquoted argument. A JVM that runs no tests writes nothing. Out must outlast the start of
// every JVM that gets the option.
func (c Config) Option() (string, error) {
	out, err := filepath.Abs(c.Out)
	if err != nil {
		return "", err
	}
	if strings.Contains(out, "=") {
		return "", fmt.Errorf("the JVM cannot load an agent from %s, which holds '=': set AGENTFL_CACHE_DIR to another folder", out)
	}
	classes, err := os.ReadFile(c.Jar)
	if err != nil {
		return "", fmt.Errorf("reading the tracer: %w", err)
	}
	launcher, err := zipOf(map[string][]byte{"META-INF/MANIFEST.MF": []byte(manifest)})
	if err != nil {
		return "", err
	}
	mode := "lines\n"
	if c.Detail {
		mode = "detail\n"
	}
	config := mode + strings.ReplaceAll(strings.Join(c.Classes, "\n"), ".", "/") + "\n"
	if err := os.MkdirAll(out, 0o700); err != nil {
		return "", err
	}
	for name, data := range map[string][]byte{"classes.jar": classes, "agent.jar": launcher, "config": []byte(config)} {
		if err := os.WriteFile(filepath.Join(out, name), data, 0o600); err != nil {
			return "", fmt.Errorf("preparing the tracer: %w", err)
		}
	}
	return "-javaagent:" + filepath.Join(out, "agent.jar") + "=" + out, nil
}
