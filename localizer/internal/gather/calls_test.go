package gather

import (
	"fmt"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

func TestThePiecesOfASuspendingCallAreJoined(t *testing.T) {
	m := &trace.Method{Class: "p.A", Name: "f", Descriptor: "(I" + suspendingEnd}
	start := func(argument, result string) evidence.Call {
		return evidence.Call{Arguments: []string{argument, "T$test$1"}, Returned: result}
	}
	resume := evidence.Call{Arguments: []string{"0", "A$f$1"}, Returned: "9"}
	for want, calls := range map[string][]evidence.Call{
		"1 [{[7] 8  0}]": {start("7", "8")},
		"1 [{[7] 9  0}]": {start("7", paused), resume},
		"2 []":           {start("7", paused), start("6", paused), resume},
	} {
		count, joined := callsOf(m, &trace.Detail{Count: int64(len(calls)), Calls: calls})
		if got := fmt.Sprint(count, joined); got != want {
			t.Errorf("want %s, got %s", want, got)
		}
	}
}
