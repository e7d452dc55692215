// Command model serves the scripted model to the VS Code test until its input ends. It blames the
// method that its first argument names, and writes its second argument wherever a text is asked
// for. It prints its base URL, and then the path and Authorization header of each request.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"strings"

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
	// One port stands for several servers, which differ in their paths.
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL = target }}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Println(r.URL.Path, r.Header.Get("Authorization"))
		switch {
		case strings.HasPrefix(r.URL.Path, "/locked/"):
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasPrefix(r.URL.Path, "/hangs/"):
			_, _ = io.Copy(io.Discard, r.Body) // Only then is the client's leaving noticed.
			<-r.Context().Done()
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	defer front.Close()
	fmt.Println(front.URL)
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}
