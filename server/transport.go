package server

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// stream makes up for two habits of jsonrpc2: it hangs up on a message that does not parse, and it
// tells nobody when the input ends.
type stream struct {
	jsonrpc2.Stream
	hangUp func(error)
}

type frameReader interface {
	ReadFrame(context.Context) ([]byte, int64, error)
}

func newStream(in io.Reader, out io.Writer, hangUp func(error)) jsonrpc2.Stream {
	pipe := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out}
	return stream{jsonrpc2.NewHeaderStream(pipe), hangUp}
}

func (s stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		frame, size, err := s.Stream.(frameReader).ReadFrame(ctx)
		if err != nil {
			s.hangUp(err)
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(bytes.Clone(frame))
		if err == nil {
			return message, size, nil
		}
		_, _ = s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err))
	}
}

func (s stream) Write(ctx context.Context, message jsonrpc2.Message) (int64, error) {
	size, err := s.Stream.Write(ctx, message)
	if err != nil && ctx.Err() == nil {
		s.hangUp(fmt.Errorf("writing: %w", err))
	}
	return size, err
}

// codec is the only one that encodes the protocol's unions correctly.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// raw encodes one of our own values for a field that may hold anything.
func raw(v any) protocol.LSPAny {
	data, err := protocol.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// notify sends even while work is being cancelled, so that the end of a progress is not lost.
func (s *server) notify(method string, params any) {
	_ = s.conn.Notify(context.Background(), method, params)
}

// call waits for the editor's answer, so a handler must not use it.
func (s *server) call(ctx context.Context, method string, params, result any) error {
	_, err := s.conn.Call(ctx, method, params, result)
	return err
}
