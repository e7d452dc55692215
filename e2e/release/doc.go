// Package release tests what scripts/release built, on the system that it is for. It needs no cgo and
// no tool of scripts/setup: only a JDK, and a Maven that has built examples/shop.
package release
