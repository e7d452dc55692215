package localizer_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/agentfl/agentfl-lsp/localizer"
	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

type watched struct {
	*localizer.Watcher
	project
	updates chan localizer.Update
}

func (p project) watch(opts localizer.Options) watched {
	p.Helper()
	w := watched{project: p, updates: make(chan localizer.Update, 1<<16)}
	var err error
	w.Watcher, err = localizer.Watch(p.dir, opts, func(u localizer.Update) { w.updates <- u })
	p.check(err)
	p.Cleanup(w.Close)
	return w
}

// until returns the updates up to the first in this state whose faults have these first suspects.
func (w watched) until(state localizer.State, first ...string) []localizer.Update {
	w.Helper()
	return w.untilUpdate(func(u localizer.Update) bool {
		return u.State == state && (u.Result == nil && first == nil || u.Result != nil && slices.Equal(firstSuspects(u.Result), first))
	})
}

func (w watched) untilUpdate(wanted func(localizer.Update) bool) []localizer.Update {
	w.Helper()
	var seen []localizer.Update
	for limit := time.After(3 * time.Minute); ; {
		select {
		case u := <-w.updates:
			if seen = append(seen, u); wanted(u) {
				return seen
			}
		case <-limit:
			w.Fatalf("the update did not come; saw %+v", seen)
		}
	}
}

func TestWatchFollowsTheReports(t *testing.T) {
	w := newProject(t).watch(localizer.Options{})
	w.until(localizer.StateIdle)
	w.report("a", itemFails)
	w.until(localizer.StateDone, "Item.cost()")
	w.report("b", shippingFails)
	w.until(localizer.StateDone, "Item.cost()", "Pricing.shipping(int)")

	w.Clear()
	w.until(localizer.StateIdle)
	w.Localize()
	w.until(localizer.StateDone, "Item.cost()", "Pricing.shipping(int)")

	w.Configure(localizer.Options{Reports: []string{"elsewhere"}})
	w.until(localizer.StateIdle)
	w.write("elsewhere/a.xml", "<testsuite>"+shippingFails+"</testsuite>")
	w.until(localizer.StateDone, "Pricing.shipping(int)")
	w.write("elsewhere/a.xml", "<testsuite>"+couponPasses+"</testsuite>")
	w.until(localizer.StateDone)
	w.check(os.RemoveAll(filepath.Join(w.dir, "elsewhere")))
	w.until(localizer.StateIdle)
}

func TestWatchRanksAtOnceAndRerunsAfterTheBuild(t *testing.T) {
	p := newProject(t)
	release, err := build.Hold(p.dir)
	p.check(err)
	asked := make(chan context.Context, 8)
	w := p.watch(localizer.Options{Rerun: true, Confirm: func(ctx context.Context) bool {
		asked <- ctx
		<-ctx.Done()
		return false
	}})
	w.report("a", itemFails)
	w.until(localizer.StateWaiting, "Item.cost()")
	w.report("b", shippingFails)
	w.until(localizer.StateWaiting, "Item.cost()", "Pricing.shipping(int)")
	if len(asked) > 0 {
		t.Fatal("asked to re-run while the build was running")
	}
	release()

	older := <-asked
	w.report("b", couponPasses)
	<-older.Done()
	<-asked
	w.Cancel()
	w.until(localizer.StateCancelled, "Item.cost()")
}

func TestWatchIsNotTriggeredByItsOwnRuns(t *testing.T) {
	w := newProject(t).watch(localizer.Options{Rerun: true})
	w.RunTests()
	w.until(localizer.StateDone, "Pricing.discounted(int, Coupon)")

	// Whatever our own reports set off would come before the answer to this.
	w.Clear()
	for _, u := range w.until(localizer.StateIdle) {
		if u.State.Busy() {
			t.Errorf("started again: %+v", u)
		}
	}
}
