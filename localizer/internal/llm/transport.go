package llm

import (
	"bytes"
	"cmp"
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

	if t.endpoint.azure {
		request.Header.Set("api-key", t.key)
	}
	status, header, body, err := t.endpoint.send(request)
	if err != nil {
		return nil, err
	}
	t.transcript.response(id, status, body)
	if status, problem := errorIn(status, body); status != http.StatusOK {
		return nil, &statusError{status, header, string(problem)}
	}
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(bytes.NewReader(body))}, nil
}

// send adds the credentials that the user's address held, and reads the whole response.
func (e endpoint) send(request *http.Request) (status int, header http.Header, body []byte, err error) {
	request.URL.RawQuery, request.URL.User = e.query.Encode(), e.user
	response, err := httpClient.Do(request)
	if err != nil {
		return 0, nil, nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1)); len(body) > maxResponseBytes {
		err = errHugeResponse
	}
	return response.StatusCode, response.Header, body, err
}

// errorIn returns a response's true status, and the object that holds its error. Gemini puts that in
// an array. Gateways send it under status 200, and OpenRouter also inside a choice.
func errorIn(status int, body []byte) (int, []byte) {
	var array []json.RawMessage
	if json.Unmarshal(body, &array) == nil && len(array) > 0 {
		body = array[0]
	}
	var reply struct {
		Error   any
		Choices []struct {
			Error  any
			Finish string `json:"finish_reason"`
		}
	}
	if status != http.StatusOK || json.Unmarshal(body, &reply) != nil {
		return status, body
	}
	switch {
	case len(reply.Choices) > 0 && reply.Choices[0].Finish == "error":
		// The model's own text is left out, since its words would be read as the server's.
		status, reply.Error = http.StatusBadGateway, cmp.Or[any](reply.Choices[0].Error, reply.Error, "the model stopped with an error")
		body = []byte(encode(map[string]any{"error": reply.Error}))
	case reply.Error != nil && reply.Choices == nil:
		status = http.StatusBadRequest
	default:
		return status, body
	}
	details, _ := reply.Error.(map[string]any)
	if code, _ := details["code"].(float64); code >= 400 && code < 600 {
		status = int(code)
	}
	return status, body
}
