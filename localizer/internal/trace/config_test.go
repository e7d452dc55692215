package trace

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestOptionsArgumentIsASCII(t *testing.T) {
	option, err := Config{Jar: write(t, filepath.Join(t.TempDir(), "jar"), nil), Out: filepath.Join(t.TempDir(), "Zoë B", "out")}.Option()
	if err != nil || !strings.HasSuffix(option, "/Zo~C3~AB+B/out") || !IsOption(option) {
		t.Errorf("option %q, error %v", option, err)
	}
	if other := "-javaagent:/lib/agent.jar=/tmp/out"; IsOption(other) {
		t.Errorf("%s is taken for ours", other)
	}
}
