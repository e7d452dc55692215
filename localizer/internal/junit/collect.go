package junit

import (
	"context"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Into returns a function that adds the results of reports to a list. One that cannot be read adds none.
func Into(ctx context.Context, results *[]testrun.Test) func(reports []string) {
	return func(reports []string) {
		if set, err := new(Loader).Load(ctx, reports); err == nil {
			*results = append(*results, set.Tests...)
		}
	}
}
