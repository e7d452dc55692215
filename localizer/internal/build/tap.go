package build

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"golang.org/x/term"
)

// tap reads a command's output on its way to the user. A terminal is left to the command.
type tap struct {
	log    output
	mutex  sync.Mutex
	pumps  sync.WaitGroup
	ends   []*os.File // the command's ends of the pipes
	exited chan struct{}
}

// newTap puts pipes between cmd and its writers. Call close when cmd has ended, or did not start.
func newTap(cmd *exec.Cmd) *tap {
	t := &tap{exited: make(chan struct{})}
	shared := sameStream(cmd.Stdout, cmd.Stderr)
	if cmd.Stdout = t.attach(cmd.Stdout); shared {
		cmd.Stderr = cmd.Stdout // one pipe keeps the order of the lines
	} else {
		cmd.Stderr = t.attach(cmd.Stderr)
	}
	return t
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func sameStream(a, b io.Writer) bool {
	first, isFile := a.(*os.File)
	second, isFileToo := b.(*os.File)
	if !isFile || !isFileToo || a == b {
		return a == b
	}
	one, err := first.Stat()
	other, otherErr := second.Stat()
	// On Windows, SameFile takes any two pipes or consoles for one.
	return err == nil && otherErr == nil && os.SameFile(one, other) && (runtime.GOOS != "windows" || one.Mode().IsRegular())
}

func (t *tap) attach(out io.Writer) io.Writer {
	if isTerminal(out) {
		return out
	}
	r, w, err := os.Pipe()
	if err != nil {
		return out
	}
	if out == nil {
		out = io.Discard
	}
	t.ends = append(t.ends, w)
	t.pumps.Go(func() { t.pump(r, out) })
	return w
}

// pump copies until the pipe closes. Since a daemon may hold it, it gives up once the command has
// ended and all that the pipe held is passed on, however slow the user's reader is.
func (t *tap) pump(r *os.File, out io.Writer) {
	const pipeSize = 1 << 20
	chunks, stop := make(chan []byte), make(chan struct{})
	defer close(stop)
	go readChunks(r, chunks, stop)
	lines := &lineWriter{log: &t.log}
	defer t.locked(lines.flush)
	exited, patience, room := t.exited, 500*time.Millisecond, pipeSize
	for room > 0 {
		var giveUp <-chan time.Time
		start := time.Now()
		if exited == nil {
			giveUp = time.After(patience)
		}
		select {
		case <-exited:
			exited = nil
		case <-giveUp:
			return
		case chunk, open := <-chunks:
			if exited == nil {
				patience, room = patience-time.Since(start), room-len(chunk)
			}
			if !open {
				return
			}
			t.locked(func() { _, _ = lines.Write(chunk) })
			if _, err := out.Write(chunk); err != nil {
				return // the command finds its output closed, as it would without us
			}
		}
	}
}

func readChunks(r *os.File, chunks chan<- []byte, stop <-chan struct{}) {
	go func() {
		<-stop
		_ = r.Close()
	}()
	defer close(chunks)
	for {
		chunk := make([]byte, 16<<10)
		n, err := r.Read(chunk)
		if err != nil {
			return
		}
		select {
		case chunks <- chunk[:n]:
		case <-stop:
			return
		}
	}
}

func (t *tap) locked(do func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	do()
}

func (t *tap) close() {
	for _, end := range t.ends {
		_ = end.Close()
	}
	close(t.exited)
	t.pumps.Wait()
}
