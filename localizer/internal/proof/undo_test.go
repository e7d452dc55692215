package proof

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/changes"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
)

func TestShrinkingPassesTheBudgetOnce(t *testing.T) {
	const budget, guilty = time.Hour, 2
	all, probe := []int{0, 1, 2, 3}, &gather.Test{}
	// With every outcome known, no trial is made.
	cures := map[string]bool{}
	for bits := range 1 << len(all) {
		set := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return bits>>i&1 == 0 })
		cures[fmt.Sprint(set, probe.ID)] = slices.Contains(set, guilty)
	}
	for spent, want := range map[time.Duration][]int{budget * 3 / 2: {guilty}, budget * 3: all} {
		u := &undoer{
			Search: &Search{Budget: budget, start: time.Now().Add(-spent)},
			Undo:   changes.Undo{Needs: make([][]int, len(all))},
			cures:  cures,
		}
		set, err := u.shrink(t.Context(), all, [][]int{{0}, {1}, {2}, {3}}, probe)
		if err != nil || !slices.Equal(set, want) || u.rough != (len(want) > 1) {
			t.Errorf("after %v the set is %v and rough is %t, want %v: %v", spent, set, u.rough, want, err)
		}
	}
}
