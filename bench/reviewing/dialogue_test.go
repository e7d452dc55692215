package reviewing

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

func TestReadDialogue(t *testing.T) {
	request := func(id int, task, method, prompt string) string {
		return fmt.Sprintf(`{"id": %d, "url": "u", "request": {"messages": [{"content": %q}], "response_format": {"json_schema": {"name": %q,
			"schema": {"required": ["method"], "properties": {"method": {"enum": [%q]}}}}}}}`, id, prompt, task, method)
	}
	answer := func(id int) string { return fmt.Sprintf(`{"id": %d, "status": 200}`, id) }
	// Requests 2 and 3 overlap, and 5 goes where 4 has failed.
	transcript := request(1, "failure_analysis", "A.f()", "") + answer(1) +
		request(2, "method_review", "A.f()", "7*?|   a = b(1);") + request(3, "method_review", "B.g()", "") + answer(3) + answer(2) + `{"rejected": "why"}` +
		request(4, "top_method", "B.g()", "") + `{"id": 4, "status": 429}` + request(5, "top_method", "A.f()", "17| a = b(1);\n7| a = b( …") + answer(5)
	got, err := readDialogue(strings.NewReader(transcript), Truth{[]localizer.Suspect{{Label: "A.f()"}}, map[int]string{7: "\ta = b(1);", 8: " "}})
	if want := (dialogue{Answers: 4, Rejected: 1, Sequence: 3, Judged: 2, Whole: 1}); err != nil || got != want {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}
