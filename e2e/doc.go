// Package e2e tests the built binary from outside: scenarios from source to output, and the
// promises made to the users of a release. It has tests only. See docs/testing.md.
package e2e
