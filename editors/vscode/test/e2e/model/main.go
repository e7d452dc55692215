// Command model serves the scripted model to the VS Code test until its input ends. It blames the
// method that its first argument names, and writes its second argument wherever a text is asked
// for. It prints its base URL, and then the path and Authorization header of each request.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: model CLASS.METHOD TEXT")
	}
	if err := serve(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func serve(method, text string) error {
	quoted, err := json.Marshal(text)
	if err != nil {
		return err
	}
	knows := fakemodel.Knows(fakemodel.Method{Label: method})
	placeholder := regexp.MustCompile(`"Scripted [^"]*"`)
	model := fakemodel.Start(func(r fakemodel.Request) string {
		return placeholder.ReplaceAllLiteralString(knows(r), string(quoted))
	})
	defer model.Close()

	target, err := url.Parse(model.URL + "/chat/completions")
	if err != nil {
		return err
	}
	// Every path leads to the model, so that one port can stand for several servers.
	front := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		fmt.Println(r.In.URL.Path, r.In.Header.Get("Authorization"))
		r.Out.URL = target
	}})
	defer front.Close()
	fmt.Println(front.URL)
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}
