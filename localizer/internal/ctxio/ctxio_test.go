package ctxio

import (
	"bytes"
	"context"
	"errors"
	"testing"
)

type cancelOnWrite struct {
	cancel  func()
	written int
}

func (w *cancelOnWrite) Write(p []byte) (int, error) {
	w.cancel()
	w.written += len(p)
	return len(p), nil
}

func TestCopy(t *testing.T) {
	data := bytes.Repeat([]byte("abc"), pieceBytes-1)
	var whole bytes.Buffer
	if err := Copy(t.Context(), &whole, bytes.NewReader(data)); err != nil || !bytes.Equal(whole.Bytes(), data) {
		t.Errorf("copied %d of %d bytes: %v", whole.Len(), len(data), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cut := &cancelOnWrite{cancel: cancel}
	if err := Copy(ctx, cut, bytes.NewReader(data)); !errors.Is(err, context.Canceled) || cut.written != pieceBytes {
		t.Errorf("a cancelled copy wrote %d bytes: %v", cut.written, err)
	}
}
