package corpus

import (
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Each works on jobs items at once, and prints how each went. It goes on past one that fails, and
// fails at the end.
func Each[T any](ctx context.Context, items []T, name func(T) string, jobs int, timeout time.Duration, do func(context.Context, T) error) error {
	var group errgroup.Group
	var done, failed atomic.Int32
	group.SetLimit(max(jobs, 1))
	for _, item := range items {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(ctx, timeout)
			defer cancel()
			outcome := "ok"
			if err := do(ctx, item); err != nil {
				failed.Add(1)
				outcome = err.Error()
			}
			fmt.Fprintf(os.Stderr, "%d/%d %s: %s\n", done.Add(1), len(items), name(item), outcome)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if failed.Load() > 0 {
		return fmt.Errorf("%d of %d gave no new result", failed.Load(), len(items))
	}
	return nil
}
