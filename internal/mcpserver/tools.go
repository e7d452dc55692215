package mcpserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer"
)

var errNoRuns = errors.New("this server may not run tests: it was started with --rerun never")

type inFolder struct {
	Dir string `json:"dir,omitempty" jsonschema:"Absolute path of the project's folder. Default: where the server was started."`
}

func (in inFolder) folder() string { return in.Dir }

type locateInput struct {
	inFolder
	RunTests bool `json:"runTests,omitempty" jsonschema:"Run all unit tests first, and not only those that failed before."`
	Fault    int  `json:"fault,omitempty" jsonschema:"Show only the fault of this number, from 1."`
}

type explainInput struct {
	inFolder
	Name string `json:"name" jsonschema:"A suspect's rank (#2, or #3.2 for fault 3), a method or test (Pricing.discounted), or PATH:LINE."`
	Test string `json:"test,omitempty" jsonschema:"The test whose run of the method to show, as Class.method. It may be a passing one."`
}

type valuesInput struct {
	inFolder
	At   string `json:"at" jsonschema:"PATH:LINE. The end of a path is enough, as in Pricing.java:15."`
	Test string `json:"test,omitempty" jsonschema:"The failed test, as Class.method. Default: one that reaches the line."`
}

type verifyInput struct {
	inFolder
	Patch string `json:"patch,omitempty" jsonschema:"The text of a unified diff, with paths from the project's folder."`
}

func (s *server) addTools(service *mcp.Server) {
	tool := func(name, title, description string, runsTests bool) *mcp.Tool {
		// A project's tests can do anything, and its build may download.
		return &mcp.Tool{Name: name, Title: title, Description: description, Annotations: &mcp.ToolAnnotations{
			Title: title, ReadOnlyHint: !runsTests, DestructiveHint: new(false), IdempotentHint: !runsTests, OpenWorldHint: new(runsTests),
		}}
	}
	add(s, service, tool("locate", "Find why tests fail", locateDescription, s.opts.Rerun), s.locate)
	add(s, service, tool("explain", "Explain a suspect, method or test", explainDescription, false), explain)
	add(s, service, tool("values", "Read the values at a line", valuesDescription, s.opts.Rerun), s.values)
	add(s, service, tool("verify", "Check a fix", verifyDescription, s.opts.Rerun), s.verify)
}

func (s *server) locate(ctx context.Context, c call, in locateInput) (brief render.Brief, text string, err error) {
	localize := c.Localize
	if in.RunTests && !s.opts.Rerun {
		return brief, "", errNoRuns
	} else if in.RunTests {
		localize = c.RunTests
	}
	// A build that failed gives an error and a result, which tells it better.
	u, err := localize(ctx, c.progress)
	if u.Result == nil {
		return brief, "", err
	}
	if in.Fault < 0 || in.Fault > len(u.Result.Faults) {
		return brief, "", fmt.Errorf("there is no fault %d: the result has %s", in.Fault, render.Count(len(u.Result.Faults), "fault"))
	}
	brief, text = render.Briefly(u.Result, in.Fault, u.Snapshot.Masker())
	if s.opts.Rerun && u.Result.Status == localizer.StatusPassing && u.Result.Outdated {
		text += "To know, call locate with runTests.\n"
	}
	return brief, text, nil
}

func explain(ctx context.Context, c call, in explainInput) (*localizer.Account, string, error) {
	u, err := c.Known(ctx)
	if err != nil {
		return nil, "", err
	}
	account, err := u.Snapshot.Explain(ctx, in.Name, in.Test)
	if err != nil {
		return nil, "", err
	}
	text := render.Account(account)
	if u.Result.Outdated {
		text += "\nThe project has changed since the tests ran. Call locate to renew this.\n"
	}
	return account, text, nil
}

func (s *server) values(ctx context.Context, c call, in valuesInput) (*localizer.ValuesAt, string, error) {
	at, ok := localizer.ParsePlace(in.At)
	if !ok {
		return nil, "", errors.New("at takes PATH:LINE, such as Pricing.java:15")
	} else if !s.opts.Rerun {
		return nil, "", errNoRuns
	}
	values, err := c.Values(ctx, at, in.Test, c.progress)
	if err != nil {
		return nil, "", err
	}
	if values.Test != nil {
		// A secret that a method passes on has another name there.
		mask := secret.Mask
		if u, err := c.Known(ctx); err == nil {
			mask = u.Snapshot.Masker()
		}
		values.Test = new(render.MaskedTest(*values.Test, mask))
		values.Variables, values.Assigned = render.MaskedVariables(values.Variables, mask), render.MaskedVariables(values.Assigned, mask)
	}
	return values, render.Values(values), nil
}

func (s *server) verify(ctx context.Context, c call, in verifyInput) (*localizer.Verification, string, error) {
	if !s.opts.Rerun {
		return nil, "", errNoRuns
	}
	var diff *localizer.Diff
	if in.Patch != "" {
		diff = &localizer.Diff{Name: "the patch", Text: in.Patch}
	}
	v, err := c.Verify(ctx, diff, c.progress)
	if err != nil {
		return nil, "", err
	}
	v.BuildErrors = render.MaskedErrors(v.BuildErrors, secret.Mask)
	text := render.Verification(v)
	for i, warning := range v.Warnings {
		v.Warnings[i] = secret.Mask(warning)
		text += "Warning: " + safe.Line(v.Warnings[i], 0) + "\n"
	}
	if diff != nil && v.Verdict == localizer.OutcomeFixed {
		text += "The patch was tried in a copy. The project's files are unchanged.\n"
	}
	return v, text, nil
}
