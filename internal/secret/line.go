package secret

import "regexp"

// keyLine is a line from the middle of a private key, which has no name to know it by. A label may
// come before it, and cut it short.
var keyLine = regexp.MustCompile(`(^\s*|: )[A-Za-z0-9+/]{48,}[=…]*$`)

// MaskSetting hides likely secrets in one line of a file that is not source.
func MaskSetting(line string) string { return keyLine.ReplaceAllString(Mask(line), "${1}"+Masked) }
