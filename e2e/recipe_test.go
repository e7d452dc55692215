package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// recipeStep runs the script of a step of a workflow in examples/ci, as GitHub's runner would.
func recipeStep(t *testing.T, file, name, dir string, env ...string) (output string, err error) {
	t.Helper()
	data, err := os.ReadFile(testenv.Repo("examples", "ci", file))
	must(t, err)
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct{ Name, Shell, Run string }
		}
	}
	must(t, yaml.Unmarshal(data, &workflow))
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			if strings.Contains(step.Run, "${{") {
				t.Errorf("the step %q has an expression in its script, where text would become code", step.Name)
			}
			if step.Name != name {
				continue
			}
			cmd := exec.Command("bash", "-e", "-c", step.Run)
			if step.Shell == "bash" {
				cmd.Args = slices.Insert(cmd.Args, 1, "-o", "pipefail")
			}
			cmd.Dir, cmd.Env = dir, append(append(os.Environ(), "no_proxy=127.0.0.1"), env...)
			out, err := cmd.CombinedOutput()
			return string(out), err
		}
	}
	t.Fatalf("%s has no step %q", file, name)
	return "", nil
}

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User object `json:"user"`
}

// pullRequest imitates GitHub's API for pull request 7 of acme/shop.
type pullRequest struct {
	*testing.T
	url      string
	owner    string
	mutex    sync.Mutex
	comments []comment
}

// awkwardBranch is a name that git allows.
const awkwardBranch = `fix/$(touch${IFS}ran)&state=closed#"é'`

func openPullRequest(t *testing.T, owner string) *pullRequest {
	p := &pullRequest{T: t, owner: owner}
	mux := http.NewServeMux()
	handle := func(route string, answer func(*http.Request) any) {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			p.mutex.Lock()
			defer p.mutex.Unlock()
			if r.Header.Get("Authorization") != "Bearer token" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			_ = json.NewEncoder(w).Encode(answer(r))
		})
	}
	write := func(r *http.Request, c *comment) any {
		if err := json.NewDecoder(r.Body).Decode(c); err != nil || len([]rune(c.Body)) > 65536 {
			t.Errorf("a comment of %d bytes: %v", len(c.Body), err)
		}
		return c
	}
	handle("GET /repos/acme/shop/pulls", func(r *http.Request) any {
		if r.FormValue("head") != owner+":"+awkwardBranch {
			return []object{}
		}
		return []object{{"number": 7, "head": object{"sha": "c0ffee"}}}
	})
	handle("GET /repos/acme/shop/issues/7/comments", func(r *http.Request) any {
		page, _ := strconv.Atoi(r.FormValue("page"))
		return append([]comment{}, p.comments[min(100*(page-1), len(p.comments)):min(100*page, len(p.comments))]...)
	})
	handle("POST /repos/acme/shop/issues/7/comments", func(r *http.Request) any {
		p.comments = append(p.comments, comment{ID: len(p.comments), User: object{"login": "github-actions[bot]"}})
		return write(r, &p.comments[len(p.comments)-1])
	})
	handle("PATCH /repos/acme/shop/issues/comments/{id}", func(r *http.Request) any {
		id, _ := strconv.Atoi(r.PathValue("id"))
		return write(r, &p.comments[id])
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

// finish tells of the end of a run, whose artifact is in temp. It returns the last comment, after
// checking how many there are.
func (p *pullRequest) finish(commit, conclusion, temp string, comments int) string {
	p.Helper()
	event, err := json.Marshal(object{"workflow_run": object{
		"head_sha": commit, "head_branch": awkwardBranch, "conclusion": conclusion, "html_url": "https://example.com/run",
		"head_repository": object{"full_name": p.owner + "/shop", "owner": object{"login": p.owner}},
	}})
	must(p.T, err)
	path := filepath.Join(p.TempDir(), "event.json")
	must(p.T, os.WriteFile(path, event, 0o644))
	out, err := recipeStep(p.T, "agentfl-comment.yml", "Comment", temp,
		"RUNNER_TEMP="+temp, "GITHUB_EVENT_PATH="+path, "GITHUB_API_URL="+p.url, "GITHUB_REPOSITORY=acme/shop", "TOKEN=token")
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if _, missing := os.Stat(filepath.Join(temp, "ran")); err != nil || missing == nil || len(p.comments) != comments {
		p.Fatalf("%d comments, want %d and no text run: %v\n%s", len(p.comments), comments, err, out)
	}
	if comments == 0 {
		return ""
	}
	return p.comments[comments-1].Body
}

func artifact(t *testing.T, text string) string {
	temp := t.TempDir()
	must(t, os.Mkdir(filepath.Join(temp, "result"), 0o755))
	for _, name := range []string{"result.md", "result.txt"} {
		must(t, os.WriteFile(filepath.Join(temp, "result", name), []byte(text), 0o644))
	}
	return temp
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.3000s", part, text)
		}
	}
}

func TestRecipeKeepsOneComment(t *testing.T) {
	p := openPullRequest(t, "acme")
	p.finish("c0ffee", "success", t.TempDir(), 0)
	p.finish("c0ffee", "failure", t.TempDir(), 0)
	for id := range 100 {
		p.comments = append(p.comments, comment{id, "<!-- agentfl --> quoted by a person", object{"login": "reader"}})
	}
	const text = "## One `$(touch ran)` \"failed\" \\n"
	wantIn(t, p.finish("c0ffee", "failure", artifact(t, text), 101), "\n\n"+text, "c0ffee")
	wantIn(t, p.finish("01dc0de", "success", t.TempDir(), 101), text)
	wantIn(t, p.finish("c0ffee", "failure", artifact(t, strings.Repeat("`é @all`\n", 30000)), 101), "has the rest")
	if body := p.comments[100].Body; !strings.HasSuffix(body, "\n`é @all`") {
		t.Errorf("cut inside a line: %q", body[len(body)-20:])
	}
	wantIn(t, p.finish("c0ffee", "failure", t.TempDir(), 101), "no result")
	wantIn(t, p.finish("c0ffee", "success", t.TempDir(), 101), "pass now")
}

func TestRecipeQuotesAFork(t *testing.T) {
	body := openPullRequest(t, "stranger").finish("c0ffee", "failure", artifact(t, "```\n@all\r/approve\r\n\n[x](https://example.com)\n"), 1)
	if _, text, _ := strings.Cut(body, ":\n\n"); text != "    ```\n    @all/approve\n    \n    [x](https://example.com)" {
		t.Errorf("got %q", body)
	}
}

// The pull request is for a branch that is not main, and is checked out as GitHub does: merged, on no branch.
func TestRecipeProvesThePullRequestsEdit(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "release.tar.gz")
	run(t, filepath.Dir(binaryUnderTest(t)), "tar", "-czf", archive, "./agentfl-lsp")
	data, err := os.ReadFile(archive)
	must(t, err)
	downloads := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(archive))))
	defer downloads.Close()

	testenv.Isolate(t)
	shop, temp := testenv.Shop(t), t.TempDir()
	git := func(args ...string) {
		run(t, shop, "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	}
	git("init", "--initial-branch=main")
	git("add", "--all")
	git("commit", "--message=Start")
	pricing := filepath.Join(shop, "src/main/java/shop/Pricing.java")
	testenv.Replace(t, pricing, "amount * (coupon.percent() / 100)", "amount * coupon.percent() / 100")
	git("commit", "--all", "--message=Mend")
	git("update-ref", "refs/remotes/origin/main", "HEAD~")
	git("update-ref", "refs/remotes/origin/next", "HEAD")
	git("switch", "--detach")
	testenv.Replace(t, pricing, ">= FREE", "> FREE")
	git("commit", "--all", "--message=Break")

	env := []string{
		"RUNNER_TEMP=" + temp, "GITHUB_PATH=" + temp + "/path", "GITHUB_STEP_SUMMARY=" + temp + "/summary", "GITHUB_BASE_REF=next",
		"AGENTFL_URL=" + downloads.URL + "/release.tar.gz", fmt.Sprintf("AGENTFL_SHA256=%x", sha256.Sum256(data)),
	}
	expect := func(name string, passes bool, more ...string) {
		t.Helper()
		if out, err := recipeStep(t, "tests.yml", name, shop, append(env, more...)...); (err == nil) != passes {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
	}
	expect("Install agentfl-lsp", false, "RUNNER_TEMP="+t.TempDir(), fmt.Sprintf("AGENTFL_SHA256=%x", sha256.Sum256(nil)))
	expect("Install agentfl-lsp", true)
	added, err := os.ReadFile(temp + "/path")
	must(t, err)
	env = append(env, "PATH="+strings.TrimSpace(string(added))+":"+os.Getenv("PATH"))
	expect("Test", false)
	expect("Localize", true)
	for _, owner := range []string{"acme", "stranger"} {
		body := openPullRequest(t, owner).finish("c0ffee", "failure", temp, 1)
		wantIn(t, body, "1 of 18 tests failed", "Pricing.shipping(int)", "Undoing this edit makes the failed test pass")
		t.Log(body)
	}
}
