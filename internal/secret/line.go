package secret

import (
	"regexp"
	"strings"
)

// keyLine is a line from the middle of a private key, which has no name to know it by.
var keyLine = regexp.MustCompile(`(?m)^([ \t]*)[A-Za-z0-9+/]{48,}=*$`)

// MaskSetting hides likely secrets in lines of a file that is not source.
func MaskSetting(line string) string {
	return keyLine.ReplaceAllStringFunc(Mask(line), func(key string) string {
		if strings.Trim(key, " \t/+=") == "" {
			return key // It is a ruler.
		}
		return keyLine.ReplaceAllString(key, "${1}"+Masked)
	})
}
