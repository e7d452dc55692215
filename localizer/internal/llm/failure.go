package llm

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/internal/secret"
)

// remedy is what may help after a failed request.
type remedy uint8

const (
	giveUp remedy = iota
	skipQuestion
	retry
	// retryIfAlive is for a request that timed out. A server that answered no other meanwhile hangs.
	retryIfAlive
	shorten
	askAsReasoningModel
	askPlainer
	giveRoomToThink
	giveLessRoom
	dropSeed
	// takeTurns is for a context that concurrent requests have filled.
	takeTurns
)

type failure struct {
	remedy remedy
	// problem completes "the model server at URL ...", and says what to do.
	problem string
	// wait is the pause that the server asked for, or negative.
	wait time.Duration
	// contextTokens is the size of the context, if the server's complaint gave it.
	contextTokens int
}

var (
	overflowWords  = regexp.MustCompile(`(?i)context[ _](length|size|window)|maximum context|too many tokens|(prompt|input) is too long|maximum model length`)
	overflowSize   = regexp.MustCompile(`(?i)(?:maximum context length is|"n_ctx":|context size \(|maximum model length of) ?(\d+)`)
	reasoningWords = regexp.MustCompile(`(?i)max_completion_tokens|temperature`)
	formatWords    = regexp.MustCompile(`(?i)response_format|json_schema|json_object|grammar`)
	noCreditWords  = regexp.MustCompile(`insufficient_quota`)
	filterWords    = regexp.MustCompile(`content_filter|invalid_prompt`)
	flaggedWords   = regexp.MustCompile(`(?i)moderation|flagged|content_policy`)
	badKeyWords    = regexp.MustCompile(`(?i)API_KEY_INVALID|API key (not valid|expired)|pass a valid API key`)
	sharedWords    = regexp.MustCompile(`(?i)context size has been exceeded`)
	noRoomWords    = regexp.MustCompile(`(?i)could not finish the message because max_tokens`)
	tooRoomyWords  = regexp.MustCompile(`(?i)max_(completion_)?tokens.{0,60}(too large|valid range|less than or equal|maximum allowed)`)
	seedWords      = regexp.MustCompile(`\bseed\b`)
	dailyWords     = regexp.MustCompile(`"quotaId":\s*"\w*PerDay`)
	retryDelay     = regexp.MustCompile(`"retryDelay":\s*"([\d.]+)s"`)
	noModelWords   = regexp.MustCompile(`(?i)model_not_found|invalid model|unknown model`)
)

func (c *openAI) diagnose(err error, d dialect) failure {
	var (
		status      *statusError
		network     *net.OpError
		certificate *tls.CertificateVerificationError
		request     *url.Error
	)
	f := failure{wait: -1}
	switch {
	case errors.Is(err, errThinking):
		f.remedy = giveRoomToThink
	case errors.As(err, &status):
		return c.diagnoseStatus(status)
	case errors.As(err, &network) && (network.Op == "dial" || network.Op == "proxyconnect"):
		f.problem = fmt.Sprintf("cannot be reached (%v): start it, or correct %s", network.Err, c.settings.BaseURL)
	case errors.As(err, &certificate), errors.Is(err, http.ErrSchemeMismatch):
		f.problem = fmt.Sprintf("has no trusted TLS (%v): check its certificate, and the scheme in %s", errors.Unwrap(err), c.settings.BaseURL)
	case errors.Is(err, context.DeadlineExceeded):
		f.remedy = retryIfAlive
		f.problem = fmt.Sprintf("gave no answer in %s: try again later, or use a faster model", inWords(c.patience(d)))
	case errors.As(err, &request), network != nil, errors.Is(err, io.ErrUnexpectedEOF):
		if request != nil {
			err = request.Err // Its own text holds the URL's query.
		}
		f.remedy = retry
		f.problem = fmt.Sprintf("dropped the connection (%v): see its log", err)
	default:
		f.problem = fmt.Sprintf("does not answer as an OpenAI-compatible server does (%s): check %s", safe.Line(err.Error(), 120), c.settings.BaseURL)
	}
	return f
}

func (c *openAI) diagnoseStatus(e *statusError) failure {
	said := fmt.Sprintf("HTTP %d: %s", e.status, cmp.Or(safe.Line(c.Redact(secret.MaskTokens(complaint(e.body))), 200), e.Error()))
	f := failure{wait: retryAfter(e), problem: "refused the request (" + said + "): check " + c.settings.Name + " and the server's log"}
	switch {
	case e.status == http.StatusForbidden && flaggedWords.MatchString(e.body):
		f.remedy = skipQuestion
	case e.status == http.StatusUnauthorized || e.status == http.StatusForbidden || badKeyWords.MatchString(e.body):
		// The body is left out, since servers quote part of the key in it.
		f.problem = fmt.Sprintf("refused the key (HTTP %d): set %s to one that may use %s", e.status, c.settings.APIKey, c.model)
	case e.status == http.StatusNotFound || e.status == http.StatusMethodNotAllowed || noModelWords.MatchString(e.body):
		f.problem = fmt.Sprintf("does not serve %s (%s): check %s, and %s, which usually ends in /v1", c.model, said, c.settings.Name, c.settings.BaseURL)
	case e.status < http.StatusBadRequest:
		f.problem = fmt.Sprintf("answers with a redirect or no completion (HTTP %d): set %s to the API's final address", e.status, c.settings.BaseURL)
	case e.status == http.StatusPaymentRequired || noCreditWords.MatchString(e.body):
		f.problem = "reports no credit (" + said + "): check the account's billing"
	case e.status == http.StatusTooManyRequests && dailyWords.MatchString(e.body):
		f.problem = "allows no more requests today (" + said + "): try again tomorrow, or check the account's plan"
	case e.status == http.StatusTooManyRequests:
		f.remedy, f.problem = retry, "limits the rate of requests ("+said+"): try again later"
	case sharedWords.MatchString(e.body):
		f.remedy = takeTurns
	case noRoomWords.MatchString(e.body):
		f.remedy = giveRoomToThink
	case e.status == http.StatusRequestEntityTooLarge || overflowWords.MatchString(e.body):
		f.remedy = shorten
		if size := overflowSize.FindStringSubmatch(e.body); size != nil {
			f.contextTokens, _ = strconv.Atoi(size[1])
		}
	case tooRoomyWords.MatchString(e.body):
		f.remedy = giveLessRoom
	case e.status < http.StatusInternalServerError && seedWords.MatchString(e.body):
		f.remedy = dropSeed
	case formatWords.MatchString(e.body):
		f.remedy = askPlainer
	case e.status == http.StatusRequestTimeout || e.status >= http.StatusInternalServerError:
		f.remedy, f.problem = retry, "is failing ("+said+"): see its log, or try again later"
	case filterWords.MatchString(e.body):
		f.remedy = skipQuestion
	case reasoningWords.MatchString(e.body):
		f.remedy = askAsReasoningModel
	default:
		f.remedy = askPlainer
	}
	return f
}

// complaint finds the message in an error's body.
func complaint(body string) string {
	var reply struct{ Error, Message, Detail any }
	if json.Unmarshal([]byte(body), &reply) != nil {
		return body
	}
	details, _ := reply.Error.(map[string]any)
	for _, value := range []any{details["message"], reply.Error, reply.Message, reply.Detail} {
		if text, ok := value.(string); ok {
			return text
		}
	}
	return body
}

func retryAfter(e *statusError) time.Duration {
	value := e.header.Get("Retry-After")
	if inBody := retryDelay.FindStringSubmatch(e.body); value == "" && inBody != nil {
		value = inBody[1]
	}
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return -1
}
