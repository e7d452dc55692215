package render

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// DefaultFaults is how many faults are shown unless the user asks for another number.
const DefaultFaults = 10

// ShownFaults returns the indexes of the faults to show. If there are more than limit, these are the
// largest, largest first. Otherwise, or with a limit of 0, they are all, in their own order.
func ShownFaults(faults []localizer.Fault, limit int) []int {
	indexes := make([]int, len(faults))
	for i := range indexes {
		indexes[i] = i
	}
	if limit <= 0 || len(faults) <= limit {
		return indexes
	}
	return largestFirst(faults, indexes)[:limit]
}

// largestFirst returns the indexes sorted by their faults' failed tests. Ties keep their order.
func largestFirst(faults []localizer.Fault, indexes []int) []int {
	return slices.SortedStableFunc(slices.Values(indexes), func(a, b int) int {
		return len(faults[b].FailedTests) - len(faults[a].FailedTests)
	})
}

// offerByRank shares a size limit fairly. It offers the first suspect of each shown fault, then
// each second, and so on, until take refuses one. A fault with no suspect is offered once, with 0.
func offerByRank(faults []localizer.Fault, shown []int, take func(fault, suspect int) bool) {
	left := largestFirst(faults, shown)
	for suspect := 0; len(left) > 0; suspect++ {
		for _, fault := range left {
			if !take(fault, suspect) {
				return
			}
		}
		left = slices.DeleteFunc(left, func(fault int) bool { return len(faults[fault].Suspects) <= suspect+1 })
	}
}

// otherFaults counts the faults that are not shown, as in "290 more faults, with 310 failed tests".
func otherFaults(faults []localizer.Fault, shown []int) string {
	tests := 0
	for _, f := range faults {
		tests += len(f.FailedTests)
	}
	for _, i := range shown {
		tests -= len(faults[i].FailedTests)
	}
	return MoreFaults(len(faults)-len(shown)) + ", with " + Count(tests, "failed test")
}

// MoreFaults says how many faults are not shown.
func MoreFaults(n int) string { return Count(n, "more fault") }
