package corpus

import (
	"bytes"
	"crypto/sha256"
	"slices"
)

// Shuffled orders items by the hash of their names. The order is the same in every run, and a longer
// sample starts with a shorter one.
func Shuffled[T any](items []T, name func(T) string) []T {
	return slices.SortedFunc(slices.Values(items), func(a, b T) int {
		x, y := sha256.Sum256([]byte(name(a))), sha256.Sum256([]byte(name(b)))
		return bytes.Compare(x[:], y[:])
	})
}
