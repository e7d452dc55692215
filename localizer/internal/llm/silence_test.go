package llm

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	openai "github.com/sashabaranov/go-openai"
)

// hanging stands in for a connection, so that the clock can be a test's. It answers no request
// that holds "hang", and any other after a minute.
type hanging struct{}

func (hanging) Do(request *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(request.Body)
	var answer <-chan time.Time
	if !strings.Contains(string(body), "hang") && !strings.Contains(string(body), "connection") {
		answer = time.After(time.Minute + time.Second/2)
	}
	select {
	case <-request.Context().Done():
		return nil, request.Context().Err()
	case <-answer:
	}
	recorder := httptest.NewRecorder()
	completion(good, "stop")(recorder, request)
	return recorder.Result(), nil
}

func hangingClient(t *testing.T) *Client {
	t.Helper()
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	c, err := New(Config{Model: "small", BaseURL: "http://model.invalid/v1"})
	if err != nil {
		t.Fatal(err)
	}
	options := openai.DefaultConfig("")
	options.HTTPClient = hanging{}
	c.completer.(*openAI).api = openai.NewClientWithConfig(options)
	return c
}

func TestAHangIsNamedAndNotRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, start := hangingClient(t), time.Now()
		ctx, cancel := context.WithCancel(t.Context())
		var told []string
		var teller sync.WaitGroup
		teller.Go(func() {
			c.TellWaits(ctx, func(message string) { told = append(told, fmt.Sprint(time.Since(start), " ", message)) })
		})
		_, err := Ask(ctx, c, question("slow"))
		checkText(t, fmt.Sprint(err), "<nil>")
		_, err = Ask(ctx, c, question("hang"))
		checkText(t, fmt.Sprint(time.Since(start), " ", err), "3m0.5s the model server at http://model.invalid/v1 gave no answer in 2 min")
		cancel()
		teller.Wait()

		const waiting = " Waiting for http://model.invalid/v1: no answer for over "
		want := []string{
			"10s" + waiting + "10 s", "30s" + waiting + "30 s", "1m0s" + waiting + "1 min", "1m1s Asking small",
			"1m11s" + waiting + "10 s", "1m31s" + waiting + "30 s", "2m1s" + waiting + "1 min",
		}
		if diff := cmp.Diff(want, told); diff != "" {
			t.Error(diff)
		}
	})
}

func TestATimeOutIsRetriedOnceIfTheServerAnswersOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, start := hangingClient(t), time.Now()
		go func() { _, _ = Ask(t.Context(), c, question("slow")) }()
		_, err := Ask(t.Context(), c, question("hang"))
		checkText(t, fmt.Sprint(time.Since(start), " ", err), "4m0s the model server")
	})
}

func TestACheckEndsSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		checkText(t, fmt.Sprint(hangingClient(t).Check(t.Context())), "http://model.invalid/v1 gave no answer in 25 s")
	})
}
