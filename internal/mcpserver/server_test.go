package mcpserver

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const vault = `package bank;
class Vault {
  static final String password = "hunter2hunter2";
  int open(int tries) {
    String key = """
      -----BEGIN PRIVATE KEY-----
      MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7
      -----END PRIVATE KEY-----""";
    throw new IllegalStateException("api_key=" + key);
  }
  int open() { return open(1); }
}`

// agent talks to a server that may run nothing.
type agent struct {
	*testing.T
	*mcp.ClientSession
	dir string
}

func connect(t *testing.T) agent {
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error, 1)
	go func() { served <- Serve(t.Context(), serverIn, serverOut, localizer.Options{Top: 5}, "test") }()
	client, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		client.Close()
		if err := <-served; err != nil {
			t.Errorf("the server ended with %v", err)
		}
	})
	a := agent{t, client, t.TempDir()}
	a.write("src/main/java/bank/Vault.java", vault)
	a.write("src/test/java/bank/VaultTest.java", "package bank;\nclass VaultTest {\n  @Test void opens() {\n    new Vault().open(3);\n  }\n}")
	a.report(`<testcase classname="bank.VaultTest" name="opens"><error>java.lang.IllegalStateException: api_key=hunter2hunter2
	at bank.Vault.open(Vault.java:9)
	at bank.VaultTest.opens(VaultTest.java:4)</error><system-out>password: hunter2hunter2</system-out></testcase>`)
	return a
}

func (a agent) write(name, text string) {
	path := filepath.Join(a.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		a.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		a.Fatal(err)
	}
}

func (a agent) report(cases string) {
	a.write("target/surefire-reports/TEST-bank.xml", "<testsuite>"+cases+"</testsuite>")
}

// ask checks that the answer, text and data together, holds each wanted text, and returns it.
func (a agent) ask(tool string, input map[string]any, wanted ...string) string {
	a.Helper()
	arguments := map[string]any{"dir": a.dir}
	for name, value := range input {
		arguments[name] = value
	}
	result, err := a.CallTool(a.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.Fatal(err)
	}
	data, _ := json.Marshal(result.StructuredContent)
	answer := fmt.Sprintf("error=%t\n%s\n%s", result.IsError, result.Content[0].(*mcp.TextContent).Text, data)
	for _, want := range wanted {
		if !strings.Contains(answer, want) {
			a.Errorf("%s %v gave no %q in:\n%s", tool, input, want, answer)
		}
	}
	return answer
}

func TestNoAnswerHoldsASecret(t *testing.T) {
	a := connect(t)
	for _, answer := range []string{
		a.ask("locate", nil, "#1  Vault.open(int)", "api_key=[masked]"),
		a.ask("explain", map[string]any{"name": "#1"}, "9 |     throw new"),
		a.ask("explain", map[string]any{"name": "Vault.password"}, "[masked]"),
		a.ask("explain", map[string]any{"name": "VaultTest#opens"}, "password: [masked]", "Vault.open(int)  src/main/java/bank/Vault.java:9"),
	} {
		if strings.Contains(answer, "hunter2") || strings.Contains(answer, "MIIE") {
			t.Errorf("a secret in:\n%s", answer)
		}
	}
}

func TestExplainTakesEachSpellingOfAName(t *testing.T) {
	a := connect(t)
	for _, name := range []string{"1", "#1.1", "open", "bank.Vault#open", "Vault.open(int)", "Vault.java:9", filepath.Join(a.dir, "src/main/java/bank/Vault.java:5")} {
		a.ask("explain", map[string]any{"name": name}, "error=false\nVault.open(int) ", "Suspect #1 of fault 1")
	}
	a.ask("explain", map[string]any{"name": "Vault.open()"}, "error=false\nVault.open() ")
}

func TestABadQuestionGetsItsReasonAndTheServerLivesOn(t *testing.T) {
	a := connect(t)
	a.ask("locate", map[string]any{"dir": filepath.Join(a.dir, "gone")}, "error=true", "gone")
	a.ask("locate", map[string]any{"dir": t.TempDir()}, "error=true", "report")
	a.ask("locate", map[string]any{"fault": 2}, "error=true", "there is no fault 2")
	a.ask("explain", map[string]any{"name": "#9"}, "error=true", "there is no suspect 9")
	a.ask("explain", map[string]any{"name": "close"}, "error=true", `is called "close"`)
	a.ask("values", map[string]any{"at": "Vault.java"}, "error=true", "PATH:LINE")
	for tool, input := range map[string]map[string]any{"verify": nil, "values": {"at": "Vault.java:9"}, "locate": {"runTests": true}} {
		a.ask(tool, input, "error=true", "--rerun never")
	}
	a.ask("locate", nil, "error=false")
}

func TestAnswersFollowTheProject(t *testing.T) {
	a := connect(t)
	a.ask("explain", map[string]any{"name": "#1"}, "int open(int tries)")
	a.write("src/main/java/bank/Vault.java", strings.Replace(vault, "tries", "attempts", 1))
	a.ask("explain", map[string]any{"name": "#1"}, "int open(int attempts)")
	a.ask("locate", nil, `"status":"failing"`)
	a.report(`<testcase classname="bank.VaultTest" name="opens"/>`)
	a.ask("locate", nil, `"status":"passing"`)
}

func TestManyFaultsStillFitAScreen(t *testing.T) {
	a := connect(t)
	var cases string
	for n := range 40 {
		a.write(fmt.Sprintf("src/main/java/bank/Part%d.java", n), fmt.Sprintf("package bank;\nclass Part%d {\n  int size() { throw new Error(); }\n}", n))
		cases += fmt.Sprintf("<testcase classname=\"bank.Part%dTest\" name=\"hasSize\"><error>java.lang.Error\n\tat bank.Part%[1]d.size(Part%[1]d.java:3)</error></testcase>", n)
	}
	a.report(cases)
	if answer := a.ask("locate", nil, "37 more faults", `"moreFaults":37`); strings.Count(answer, "\n") > 50 {
		t.Errorf("too long:\n%s", answer)
	}
	a.ask("locate", map[string]any{"fault": 40}, "Fault 40 of 40")
	a.ask("explain", map[string]any{"name": "#40.1"}, "Suspect #1 of fault 40")
}
