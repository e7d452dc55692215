// Package secret hides likely passwords, keys and tokens in text that leaves the machine.
package secret

import (
	"regexp"
	"strings"
)

// Masked stands where a secret was.
const Masked = "[masked]"

// A rule masks what follows its first group. It is tried only on text that holds one of its clues,
// which is many times faster than the pattern.
type rule struct {
	clues   []string
	pattern *regexp.Regexp
}

const secretName = `(?:passw(?:or)?d|passphrase|pwd|secret|credentials?|(?:api|access|private|secret|signing|account)[_.-]?key|(?:api|access|auth|bearer|refresh|session|id)[_.-]?token|(?-i:_TOKEN))`

var (
	secretNameClues = []string{"pass", "pwd", "secret", "credential", "key", "token"}
	secretNameWords = regexp.MustCompile(`(?i)` + secretName)

	privateKey = regexp.MustCompile(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----(?:.*?-----END [A-Z ]*PRIVATE KEY-----|(?:\s*[A-Za-z0-9+/=]{16,})*)`)

	// tokenRules know a secret by its own form, so they are safe in any text, source included.
	tokenRules = []rule{
		{[]string{"private key"}, privateKey},
		{[]string{"sk-", "k_live_", "k_test_"}, regexp.MustCompile(`()\b(?:sk-|[sr]k_(?:live|test)_)[\w-]{16,}`)},
		{[]string{"ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "xox", "hf_", "npm_", "aiza"},
			regexp.MustCompile(`()\b(?:gh[posur]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_|AIza)[\w-]{20,}`)},
		{[]string{"akia", "asia"}, regexp.MustCompile(`()\bA[KS]IA[A-Z0-9]{16}\b`)},
		{[]string{"eyj"}, regexp.MustCompile(`()\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`)},
		{[]string{"bearer "}, regexp.MustCompile(`(?i)(\bbearer )[\w.~+/=-]{16,}`)},
		{secretNameClues, regexp.MustCompile(`(?i)(` + secretName + `(?:\\?")?\s*[=:,(]\s*\\?")[^"\\\s),;][^"\\\n]*`)},
	}
	urlPassword = regexp.MustCompile(`(://[^\s:/@]*:)[^\s/@]+@`)

	// outputRules know a secret by its name. In source they would hide expressions.
	outputRules = []rule{
		{[]string{"authorization", "cookie"}, regexp.MustCompile(`(?i)(\b(?:authorization|cookie)["']?\s*[=:]\s*["']?)[^"'\n]+`)},
		{secretNameClues, regexp.MustCompile(`(?i)(` + secretName + `["']?[ \t]*[=:][ \t]*["'<]?)[^\s"',;&<>]+`)},
		{secretNameClues, regexp.MustCompile(`(?i)(<\w*` + secretName + `>)[^<\n]+`)},
		{[]string{"token"}, regexp.MustCompile(`(?i)(token["']?[ \t]*[=:][ \t]*["']?)[\w.~+/=-]{12,}`)},
	}
)

// Mask hides likely secrets in what a program printed or passed around.
func Mask(text string) string {
	return apply(outputRules, MaskTokens(text))
}

// NamesSecret reports whether text, such as a method's declaration, speaks of a password or a key.
func NamesSecret(text string) bool { return secretNameWords.MatchString(text) }

// NamesValue reports whether a variable's name, or the last part of a field's, says that it holds a secret.
func NamesValue(name string) bool { return NamesSecret(name) || plainSecret.MatchString(name) }

// plainSecret leaves out names such as "tokens" and "keyIndex", which parsers and maps are full of.
var plainSecret = regexp.MustCompile(`(?i)(?:^|\.)(?:pass|pin|authorization|cookie)$`)

// MaskTokens hides only what looks like a secret by its own form, and so suits source too.
func MaskTokens(text string) string {
	if strings.Contains(text, "://") {
		text = urlPassword.ReplaceAllString(text, "${1}"+Masked+"@")
	}
	return apply(tokenRules, text)
}

func apply(rules []rule, text string) string {
	lower := strings.ToLower(text)
	for _, rule := range rules {
		for _, clue := range rule.clues {
			if strings.Contains(lower, clue) {
				text = rule.pattern.ReplaceAllString(text, "${1}"+Masked)
				break
			}
		}
	}
	return text
}

// MaskDiff masks each line of a unified diff, and keeps the sign that begins it.
func MaskDiff(diff string, mask func(line string) string) string {
	var masked strings.Builder
	for line := range strings.Lines(diff) {
		masked.WriteString(line[:1] + mask(strings.TrimSuffix(line[1:], "\n")) + "\n")
	}
	return masked.String()
}
