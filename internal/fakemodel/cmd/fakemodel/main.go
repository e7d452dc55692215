// Command fakemodel serves a scripted model on loopback for the editors' tests. It prints the base
// URL on one line, and serves until it is interrupted or, with -stdin, until its input ends.
//
//	fakemodel [-stdin] yes | no | random SEED | knows LABEL...
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
)

func main() {
	untilEOF := flag.Bool("stdin", false, "stop when standard input ends, as it does when the parent dies")
	flag.Parse()
	behavior := parse(flag.Args())
	if behavior == nil {
		fmt.Fprintln(os.Stderr, "usage: fakemodel [-stdin] yes | no | random SEED | knows LABEL...")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if *untilEOF {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			stop()
		}()
	}
	server := fakemodel.Start(behavior)
	defer server.Close()
	fmt.Println(server.URL)
	<-ctx.Done()
}

func parse(args []string) fakemodel.Behavior {
	switch {
	case len(args) == 1 && args[0] == "yes":
		return fakemodel.Yes()
	case len(args) == 1 && args[0] == "no":
		return fakemodel.No()
	case len(args) == 2 && args[0] == "random":
		if seed, err := strconv.ParseUint(args[1], 10, 64); err == nil {
			return fakemodel.Random(seed)
		}
	case len(args) > 1 && args[0] == "knows":
		var faulty []fakemodel.Method
		for _, label := range args[1:] {
			faulty = append(faulty, fakemodel.Method{Label: label})
		}
		return fakemodel.Knows(faulty...)
	}
	return nil
}
