package e2e

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// nameLists list the public names of one kind, for the binary $AGENTFL and its source.
var nameLists = map[string]func(ts *testscript.TestScript, source string) []string{
	"flags":    func(ts *testscript.TestScript, _ string) []string { return flagNames(ts) },
	"commands": commandNames,
	"settings": settingsRead,
	"lua":      luaNames,
	"vscode":   vscodeNames,
}

// keeps requires that today has every name of a kind that the release has, and prints those.
func keeps(ts *testscript.TestScript, args []string) {
	list := nameLists[args[0]]
	if list == nil {
		ts.Fatalf("no such kind of name: %s", args[0])
	}
	ts.Setenv("AGENTFL", ts.Getenv("RELEASE"))
	released := list(ts, ts.Getenv("RELEASE_SOURCE"))
	ts.Setenv("AGENTFL", ts.Getenv("TODAY"))
	today := list(ts, ts.Getenv("TODAY_SOURCE"))
	gone := slices.DeleteFunc(slices.Clone(released), func(name string) bool { return slices.Contains(today, name) })
	if len(gone) > 0 {
		ts.Fatalf("the release has these, and today does not:\n%s", strings.Join(gone, "\n"))
	}
	printLines(ts, released...)
}

var (
	helpCommands = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
	helpFlag     = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)(?: (\S+))?  .*?(\(default .*\))?$`)
)

// flagNames reads the help of a command and of those below it. A flag's short form, its default
// and each of its choices count as names too.
func flagNames(ts *testscript.TestScript, command ...string) []string {
	ts.Check(ts.Exec(ts.Getenv("AGENTFL"), append(slices.Clone(command), "--help")...))
	help, prefix := ts.ReadFile("stdout"), strings.Join(command, " ")
	names := []string{prefix}
	for _, match := range helpFlag.FindAllStringSubmatch(help, -1) {
		short, flag, choices, byDefault := match[1], match[2], match[3], match[4]
		for _, detail := range append(strings.Split(choices, "|"), short, byDefault) {
			names = append(names, strings.TrimSpace(prefix+" "+flag+" "+detail))
		}
	}
	if match := helpCommands.FindStringSubmatch(help); match != nil {
		for line := range strings.Lines(match[1]) {
			names = append(names, flagNames(ts, append(slices.Clone(command), strings.Fields(line)[0])...)...)
		}
	}
	return names
}

func commandNames(ts *testscript.TestScript, _ string) []string {
	e := openEditor(ts, object{"rerun": "never"})
	e.close()
	return e.commands
}

var (
	settingsSection = regexp.MustCompile(`(?s)\n## Settings\n.*?\n#`)
	settingRow      = regexp.MustCompile("(?m)^\\| `(\\w+)` \\|")
)

// settingsRead returns the settings of the release's manual that the server reads. It shows that it
// reads one by complaining of a bad value, since it passes over names that it does not know.
func settingsRead(ts *testscript.TestScript, _ string) []string {
	manual := ts.ReadFile(filepath.Join(ts.Getenv("RELEASE_SOURCE"), "docs", "server.md"))
	settings := object{}
	for _, row := range settingRow.FindAllStringSubmatch(settingsSection.FindString(manual), -1) {
		settings[row[1]] = object{"bad": true}
	}
	e := openEditor(ts, settings)
	e.awaitResult()
	e.close()
	said := strings.Join(e.messages, "\n")
	return slices.DeleteFunc(slices.Sorted(maps.Keys(settings)), func(name string) bool { return !strings.Contains(said, "setting "+name+" ") })
}

// luaNames runs the script's names.lua in Neovim.
func luaNames(ts *testscript.TestScript, source string) []string {
	ts.Check(ts.Exec(ts.Getenv("NEOVIM"), "--clean", "-l", "names.lua", filepath.Join(source, "editors", "neovim")))
	return strings.Split(ts.ReadFile("stdout"), "\n")
}

func vscodeNames(ts *testscript.TestScript, source string) []string {
	var manifest struct {
		Contributes struct {
			Commands      []struct{ Command string }
			Configuration struct{ Properties map[string]any }
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(source, "editors", "vscode", "package.json"))), &manifest))
	var names []string
	for _, command := range manifest.Contributes.Commands {
		names = append(names, "command "+command.Command)
	}
	for setting := range manifest.Contributes.Configuration.Properties {
		names = append(names, "setting "+setting)
	}
	return names
}
