package secret

import "strings"

// MaskKeys hides the private keys in a text, and keeps each other line in its place. A mask that sees
// one line at a time cannot know the lines of a key.
func MaskKeys(text string) string {
	return privateKey.ReplaceAllStringFunc(text, func(key string) string { return Masked + strings.Repeat("\n", strings.Count(key, "\n")) })
}
