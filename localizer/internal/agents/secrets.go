package agents

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// shortestBareSecret keeps a value such as "a" from being masked inside every word.
const shortestBareSecret = 6

// SecretValues masks, wherever they turn up, the strings that went into or came out of a method
// whose declaration speaks of a password or a key. A recorded value has no name to know it by.
func SecretValues(source code.Source, failures []*evidence.Footprint) *strings.Replacer {
	var secrets []string
	for _, f := range failures {
		if f.Trace == nil {
			continue
		}
		for _, run := range f.Trace.Runs {
			if values := recordedStrings(run); len(values) > 0 {
				if declaration, _, _ := strings.Cut(source.Code(run.Element), "{"); secret.NamesSecret(declaration) {
					secrets = append(secrets, values...)
				}
			}
		}
	}
	// The longest first, in case one secret starts with another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, secret := range slices.Compact(secrets) {
		pairs = append(pairs, secret, `"[masked]"`)
		if bare := strings.Trim(secret, `"….`); len(bare) >= shortestBareSecret {
			pairs = append(pairs, bare, "[masked]")
		}
	}
	return strings.NewReplacer(pairs...)
}

func recordedStrings(run *evidence.Run) []string {
	if run.Detail == nil {
		return nil
	}
	var values []string
	for _, call := range run.Detail.Calls {
		values = append(append(values, call.Arguments...), call.Returned)
	}
	return filtered(values, func(value string) bool { return len(value) > len(`""`) && value[0] == '"' })
}

// mask hides secrets in what the program printed or passed around. It must come before any cut,
// which could leave a secret without the name that gives it away.
func (q *inquiry) mask(text string) string { return secret.Mask(q.secrets.Replace(text)) }
