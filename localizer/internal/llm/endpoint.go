package llm

import (
	"fmt"
	"net"
	"net/url"
	"strings"
)

const openAIURL = "https://api.openai.com/v1"

// endpoint is a server's address, in whatever form the user pasted it.
type endpoint struct {
	base  url.URL // without credentials or query
	user  *url.Userinfo
	query url.Values
	azure bool
}

func parseEndpoint(address, key string, settings Settings) (endpoint, error) {
	address = strings.TrimSpace(address)
	if address == "" {
		if key == "" {
			// OpenAI would refuse the request, but only after it had received the user's code.
			return endpoint{}, fmt.Errorf("a model is named, but no server: set %s, or %s for OpenAI", settings.BaseURL, settings.APIKey)
		}
		address = openAIURL
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		// The address is not quoted, since it may hold a password.
		return endpoint{}, fmt.Errorf("the model server's address is not an http or https URL: set %s to one such as http://localhost:11434/v1", settings.BaseURL)
	}
	e := endpoint{user: u.User, query: u.Query()}
	e.azure = strings.HasSuffix(strings.ToLower(u.Hostname()), ".azure.com") || e.query.Has("api-version")
	path := strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	// A server with the Responses API has chat completions beside it.
	path, responses := strings.CutSuffix(path, "/responses")
	switch {
	case responses && e.azure && strings.HasSuffix(path, "/openai"):
		// Its version is one of the older API, which wants a deployment in the path.
		path += "/v1"
		e.query.Del("api-version")
	case path == "" && e.azure:
		path = "/openai/v1"
	case u.Path == "" || u.Path == "/":
		path = "/v1"
	}
	e.base = url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}
	return e, nil
}

func (e endpoint) String() string { return e.base.String() }

func (e endpoint) local() bool {
	return e.base.Hostname() == "localhost" || net.ParseIP(e.base.Hostname()).IsLoopback()
}

// secrets returns the parts of the address that may be credentials.
func (e endpoint) secrets() []string {
	password, _ := e.user.Password()
	secrets := []string{password}
	for name, values := range e.query {
		if name != "api-version" {
			for _, value := range values {
				secrets = append(secrets, value, url.QueryEscape(value))
			}
		}
	}
	return secrets
}
