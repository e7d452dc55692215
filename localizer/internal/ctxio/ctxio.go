// Package ctxio makes long reads and copies end with their context.
package ctxio

import (
	"context"
	"errors"
	"io"
)

// Reader returns a reader that gives ctx's error in place of more of r, once ctx has ended.
func Reader(ctx context.Context, r io.Reader) io.Reader { return reader{ctx, r} }

type reader struct {
	ctx context.Context
	r   io.Reader
}

func (r reader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.r.Read(p)
}

const pieceBytes = 4 << 20

// Copy is [io.Copy] that stops when ctx ends. Between files the kernel still does the work, which
// it could not through [Reader].
func Copy(ctx context.Context, to io.Writer, from io.Reader) error {
	for ctx.Err() == nil {
		if _, err := io.CopyN(to, from, pieceBytes); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}
