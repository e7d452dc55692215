package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	rerunAsk    = "ask"
	rerunAlways = "always"
	rerunNever  = "never"
)

// settings are what the user chose for a folder.
type settings struct {
	rerun       string
	top, faults int
	// traceRuns allows tracing the tests that the editor starts.
	traceRuns bool
	// modelInSettings is set if a setting, and not the environment, names the model or its server.
	modelInSettings bool
	// editorModel reviews each failure, unless options has a model. offerReview lets the user ask for a review.
	editorModel editorModel
	offerReview bool
	// options lacks what follows from rerun.
	options localizer.Options
}

// setters take a setting's value from JSON. If it is bad they change nothing, and say what is wanted.
var setters = map[string]func(*settings, any) (wanted string){
	"rerun":            func(s *settings, v any) string { return setChoice(&s.rerun, v, rerunAsk, rerunAlways, rerunNever) },
	"traceRuns":        func(s *settings, v any) string { return setSwitch(&s.traceRuns, v) },
	"top":              func(s *settings, v any) string { return setCount(&s.top, v) },
	"faults":           func(s *settings, v any) string { return setCount(&s.faults, v) },
	"reports":          func(s *settings, v any) string { return setList(&s.options.Reports, v) },
	"changes":          func(s *settings, v any) string { return setSwitch(&s.options.Changes, v) },
	"prove":            func(s *settings, v any) string { return setSwitch(&s.options.Prove, v) },
	"values":           func(s *settings, v any) string { return setSwitch(&s.options.Values, v) },
	"buildArgs":        func(s *settings, v any) string { return setList(&s.options.BuildArgs, v) },
	"buildTool":        func(s *settings, v any) string { return setChoice(&s.options.BuildTool, v, "wrapper", "installed") },
	"budget":           func(s *settings, v any) string { return setSeconds(&s.options.Budget, v) },
	"integrationTests": func(s *settings, v any) string { return setSwitch(&s.options.IntegrationTests, v) },
	"experiments":      func(s *settings, v any) string { return setSwitch(&s.options.Experiments, v) },
	"model":            func(s *settings, v any) string { return setString(&s.options.Model.Name, v) },
	"baseUrl":          func(s *settings, v any) string { return setString(&s.options.Model.BaseURL, v) },
	"editorModel":      func(s *settings, v any) string { return setEditorModel(&s.editorModel, v) },
	"offerReview":      func(s *settings, v any) string { return setSwitch(&s.offerReview, v) },
	"pipeline":         func(s *settings, v any) string { return setChoice(&s.options.Model.Pipeline, v, "full", "paper") },
	"contextTokens":    func(s *settings, v any) string { return setCount(&s.options.Model.ContextTokens, v) },
	"tokenBudget":      func(s *settings, v any) string { return setCount(&s.options.Model.TokenBudget, v) },
}

// parseSettings lays JSON objects over the defaults, in order. A bad value is a problem and is left
// out. Null and "" leave a setting alone, and unknown names belong to the editor's plugin.
func parseSettings(layers ...[]byte) (s settings, problems []string) {
	s = settings{rerun: rerunAsk, traceRuns: true, top: 5, faults: render.DefaultFaults, options: localizer.Options{Changes: true, Prove: true, Values: true, Model: localizer.ModelFromEnv()}}
	for _, layer := range layers {
		var values map[string]any
		// Lua cannot tell an empty object from an empty list.
		if err := json.Unmarshal(layer, &values); err != nil && len(layer) > 0 && string(layer) != "[]" {
			problems = append(problems, `The settings are ignored: they must be an object, such as {"top": 3}.`)
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			set, v := setters[name], values[name]
			if set == nil || v == nil || v == "" {
				continue
			}
			if wanted := set(&s, v); wanted != "" {
				problems = append(problems, fmt.Sprintf("The setting %s is ignored: it must be %s.", name, wanted))
			} else if name == "model" || name == "baseUrl" {
				s.modelInSettings = true
			}
		}
	}
	slices.Sort(problems)
	return s, slices.Compact(problems)
}

func setString(to *string, v any) string {
	s, ok := v.(string)
	if !ok {
		return "a string"
	}
	*to = s
	return ""
}

func setChoice(to *string, v any, choices ...string) string {
	if s, _ := v.(string); !slices.Contains(choices, s) {
		return `"` + strings.Join(choices, `" or "`) + `"`
	}
	return setString(to, v)
}

func setSwitch(to *bool, v any) string {
	switch v {
	case true, "on":
		*to = true
	case false, "off":
		*to = false
	default:
		return "true or false"
	}
	return ""
}

func setCount(to *int, v any) string {
	n, ok := v.(float64)
	if !ok || n < 0 || n > 1e9 || n != math.Trunc(n) {
		return "a whole number from 0 to 1000000000"
	}
	*to = int(n)
	return ""
}

func setSeconds(to *time.Duration, v any) string {
	n, ok := v.(float64)
	if !ok || n < 0 || n > 1e9 {
		return "a number of seconds"
	}
	*to = time.Duration(n * float64(time.Second))
	return ""
}

// setList takes one string for a list of one.
func setList(to *[]string, v any) string {
	items, ok := v.([]any)
	if !ok {
		items = []any{v}
	}
	var list []string
	for _, item := range items {
		s, ok := item.(string)
		if !ok {
			return "a list of strings"
		}
		list = append(list, s)
	}
	*to = list
	return ""
}
