package server

import (
	"context"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// engine is what the server needs of package localizer.
type engine interface {
	watch(dir string, opts localizer.Options, update func(localizer.Update)) (watcher, error)
	// query asks the snapshot of an update that has a result.
	query(context.Context, localizer.Update, localizer.Query) (*localizer.Result, error)
}

// watcher is what the server needs of a [localizer.Watcher].
type watcher interface {
	Configure(localizer.Options)
	Localize()
	RunTests()
	Trace()
	Experiment()
	Fix()
	Review(localizer.Model, localizer.Place)
	Cancel()
	Clear()
	Close()
}

type localizerEngine struct{}

func (localizerEngine) watch(dir string, opts localizer.Options, update func(localizer.Update)) (watcher, error) {
	return localizer.Watch(dir, opts, update)
}

func (localizerEngine) query(ctx context.Context, u localizer.Update, q localizer.Query) (*localizer.Result, error) {
	return u.Snapshot.Result(ctx, q)
}
