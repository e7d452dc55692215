package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// serverPatience ends a server that hangs.
const serverPatience = 5 * time.Minute

// serverVars are the variables that the server takes from the script.
var serverVars = []string{
	"PATH", "HOME", "TMPDIR", "JAVA_HOME", "MAVEN_OPTS", "AGENTFL_CONFIG_DIR", "AGENTFL_MODEL", "AGENTFL_BASE_URL",
	"GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES",
}

// connection speaks JSON-RPC to a server process. It shares no library with the server, so that
// it sees what is on the wire, and it reads only while the test waits.
type connection struct {
	ts      *testscript.TestScript
	process *exec.Cmd
	in      io.Writer
	out     *bufio.Reader
	handle  func(method string, params json.RawMessage) (reply any)
}

type message struct {
	ID, Params, Result, Error json.RawMessage
	Method                    string
}

func startServer(ts *testscript.TestScript, handle func(string, json.RawMessage) any) *connection {
	ctx, cancel := context.WithTimeout(context.Background(), serverPatience)
	process := exec.CommandContext(ctx, ts.Getenv("AGENTFL"), "serve")
	process.Dir, process.Stderr = ts.MkAbs("."), os.Stderr
	process.Env = []string{"AGENTFL_CACHE_DIR=" + ts.Getenv("SERVER_CACHE_DIR")}
	for _, name := range serverVars {
		process.Env = append(process.Env, name+"="+ts.Getenv(name))
	}
	ts.Defer(func() {
		cancel()
		_ = process.Wait() // It has ended already, unless the script failed.
	})
	in, err := process.StdinPipe()
	ts.Check(err)
	out, err := process.StdoutPipe()
	ts.Check(err)
	ts.Check(process.Start())
	return &connection{ts: ts, process: process, in: in, out: bufio.NewReader(out), handle: handle}
}

func (c *connection) send(m object) {
	m["jsonrpc"] = "2.0"
	data, err := json.Marshal(m)
	c.ts.Check(err)
	_, err = fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(data), data)
	c.ts.Check(err)
}

// receive reads one message, and handles it unless it is a response.
func (c *connection) receive() (m message) {
	header, err := textproto.NewReader(c.out).ReadMIMEHeader()
	if err != nil {
		c.ts.Fatalf("the server ended, or took over %s: %v", serverPatience, err)
	}
	size, err := strconv.Atoi(header.Get("Content-Length"))
	c.ts.Check(err)
	data := make([]byte, size)
	_, err = io.ReadFull(c.out, data)
	c.ts.Check(err)
	c.ts.Check(json.Unmarshal(data, &m))
	if m.Method != "" {
		if reply := c.handle(m.Method, m.Params); m.ID != nil {
			c.send(object{"id": m.ID, "result": reply})
		}
	}
	return m
}

// call waits for its response, so one id serves every request.
func (c *connection) call(method string, params, result any) {
	c.send(object{"id": 1, "method": method, "params": params})
	m := c.receive()
	for m.Method != "" {
		m = c.receive()
	}
	if m.Error != nil {
		c.ts.Fatalf("%s: %s", method, m.Error)
	}
	c.ts.Check(json.Unmarshal(m.Result, result))
}

func (c *connection) close() {
	c.call("shutdown", nil, new(any))
	c.send(object{"method": "exit"})
	_, err := io.Copy(io.Discard, c.out)
	c.ts.Check(err)
	c.ts.Check(c.process.Wait())
}
