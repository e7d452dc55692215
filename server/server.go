// Package server shows a localizer's results in an editor, over the Language Server Protocol.
package server

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"go.lsp.dev/jsonrpc2"
)

// server serves one editor. Handlers run one at a time on the connection's reader, so they must not
// wait for the editor or call a watcher: they leave that to inOrder.
type server struct {
	version string
	engine  engine
	conn    jsonrpc2.Conn
	exit    context.CancelCauseFunc
	// ctx ends at shutdown, and with it every wait for the editor.
	ctx    context.Context
	cancel context.CancelFunc

	// These belong to the handlers. client is set by initialize, before anything else reads it.
	phase  phase
	client client

	// mu guards the fields below it and the folders' state. It is never held while writing to the
	// editor or calling the engine.
	mu        sync.Mutex
	folders   []*folder
	documents map[string]*document // by real path
	lastJob   chan struct{}

	// These belong to the jobs of inOrder.
	initOptions []byte
	pushed      []byte

	publisher publisher
}

// Serve speaks the protocol on in and out until the editor exits or ctx ends. No process that it
// started outlives it. The error is nil only if the editor asked for a shutdown first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) error {
	// By default, writing to an editor that has died would kill us before we could end the builds.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	return serve(ctx, in, out, version, localizerEngine{})
}

func serve(ctx context.Context, in io.Reader, out io.Writer, version string, engine engine) error {
	ctx, exit := context.WithCancelCause(ctx)
	defer exit(nil)
	s := &server{version: version, engine: engine, exit: exit, documents: map[string]*document{}}
	s.ctx, s.cancel = context.WithCancel(ctx)
	defer s.cancel()
	s.publisher.wake = make(chan struct{}, 1)
	s.conn = jsonrpc2.NewConn(newStream(in, out, s.onHangUp), jsonrpc2.WithCodec(codec{}))
	s.conn.Go(ctx, s.dispatch)
	go s.publishWhenWoken()
	go s.watchFiles()

	<-ctx.Done()
	s.stop()
	return exitError(context.Cause(ctx))
}

// stop ends all work, and returns when its processes are gone.
func (s *server) stop() {
	s.cancel()
	<-s.inOrder(func() {
		var closing sync.WaitGroup
		for _, f := range s.allFolders() {
			closing.Go(f.close)
		}
		closing.Wait()
	})
}

// inOrder runs job in the background, after those that came before. The channel closes when it ends.
func (s *server) inOrder(job func()) <-chan struct{} {
	done := make(chan struct{})
	s.mu.Lock()
	previous := s.lastJob
	s.lastJob = done
	s.mu.Unlock()
	go func() {
		defer close(done)
		defer s.survive(nil)
		if previous != nil {
			<-previous
		}
		job()
	}()
	return done
}
