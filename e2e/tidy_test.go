package e2e

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	// In indented JSON a number ends its line, which no part of a string does.
	fraction = regexp.MustCompile(`(?m)-?\d+(?:\.\d+(?:e[-+]\d+)?|e[-+]\d+),?$`)
	// flat matches an object or list that holds no other.
	flat        = regexp.MustCompile(`[\[{]\n(?:.*[^\[{\n]\n)+? *[\]}]`)
	lineBreak   = regexp.MustCompile(`\n *`)
	reviews     = regexp.MustCompile(`(?m)(?:^Reviewed \S+\..*\.\.\.\n)+`)
	toolVersion = regexp.MustCompile(`(?m)^( {6,}"(?:version|semanticVersion)": )".*"`)
)

// tidyJSON shortens indented JSON. It rounds fractions, whose last digits depend on the processor.
func tidyJSON(text string) string {
	text = fraction.ReplaceAllStringFunc(text, func(match string) string {
		number := strings.TrimSuffix(match, ",")
		value, _ := strconv.ParseFloat(number, 64) // The pattern matches only numbers.
		return strconv.FormatFloat(value, 'g', 4, 64) + match[len(number):]
	})
	return flat.ReplaceAllStringFunc(text, func(match string) string { return lineBreak.ReplaceAllString(match, " ") })
}

func withoutToolVersion(sarif string) string {
	return toolVersion.ReplaceAllString(sarif, `$1"VERSION"`)
}

// withoutPaths names what differs from run to run by its variable.
func withoutPaths(ts *testscript.TestScript, text string) string {
	for _, name := range []string{"WORK", "TMPDIR", "AGENTFL_BASE_URL"} {
		if value := ts.Getenv(name); value != "" {
			text = strings.ReplaceAll(text, value, "$"+name)
		}
	}
	return text
}

// sortReviews orders the progress lines of reviews, which run side by side.
func sortReviews(stderr string) string {
	return reviews.ReplaceAllStringFunc(stderr, func(lines string) string {
		return strings.Join(slices.Sorted(strings.Lines(lines)), "")
	})
}
