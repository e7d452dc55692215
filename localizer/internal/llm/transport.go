package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"time"
)

const (
	dialTimeout      = 4 * time.Second
	maxResponseBytes = 4 << 20
)

var errHugeResponse = errors.New("its response is larger than any answer")

var httpClient = &http.Client{
	Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: maxInFlight,
		IdleConnTimeout:     30 * time.Second,
	},
	// A redirect would take the key and the user's code to a server that they did not name.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// transport carries go-openai's requests. It turns every failed response into a [statusError],
// because servers word their errors in more ways than go-openai reads.
type transport struct {
	endpoint   endpoint
	key        string
	transcript *transcript
}

type statusError struct {
	status int
	header http.Header
	body   string
}

func (e *statusError) Error() string { return http.StatusText(e.status) }

func (t transport) Do(request *http.Request) (*http.Response, error) {
	sent, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	request.Body = io.NopCloser(bytes.NewReader(sent))
	id := t.transcript.request(request.URL.String(), sent)

	request.URL.RawQuery = t.endpoint.query.Encode()
	request.URL.User = t.endpoint.user
	if t.endpoint.azure {
		request.Header.Set("api-key", t.key)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	if err != nil {
		return nil, err
	}
	if len(body) > maxResponseBytes {
		return nil, errHugeResponse
	}
	t.transcript.response(id, response.StatusCode, body)
	if status := trueStatus(response.StatusCode, body); status != http.StatusOK {
		return nil, &statusError{status, response.Header, string(body)}
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// trueStatus sees through gateways that send an error under status 200.
func trueStatus(status int, body []byte) int {
	var reply struct{ Error, Choices any }
	if status != http.StatusOK || json.Unmarshal(body, &reply) != nil || reply.Error == nil || reply.Choices != nil {
		return status
	}
	details, _ := reply.Error.(map[string]any)
	if code, _ := details["code"].(float64); code >= 400 && code < 600 {
		return int(code)
	}
	return http.StatusBadRequest
}
