// Package ctxio makes long reads end with their context.
package ctxio

import (
	"context"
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
