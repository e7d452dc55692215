package main

import (
	"context"
	"time"
)

// interruptGrace lets a short message out after a signal.
const interruptGrace = 200 * time.Millisecond

// interruptible runs work, and stops waiting for it soon after ctx ends. A write to a full pipe
// cannot be cancelled, so work is left to end with the process: it must need no cleaning up.
func interruptible(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(interruptGrace):
		return ctx.Err()
	}
}
