// Package localizer finds the likely causes when a Java project's tests fail.
// [Localize] does it once, and [Watch] each time the test reports change.
package localizer

import (
	"cmp"
	"context"
	"io"
	"os"
	"strconv"
	"time"
)

// DefaultBudget is the time spent on tracing passing tests unless [Options] sets another.
const DefaultBudget = 30 * time.Second

// The choices of what runs a build.
const (
	// BuildToolWrapper is the project's mvnw or gradlew, where it has one.
	BuildToolWrapper = "wrapper"
	// BuildToolInstalled is mvn or gradle from PATH.
	BuildToolInstalled = "installed"
)

// Options steer a localization. The zero value runs no code and sends nothing anywhere.
type Options struct {
	// Top limits the suspects of each fault; 0 gives all.
	Top int
	// Reports are files, folders or globs to read in place of discovery. Relative ones start at the
	// workspace.
	Reports []string
	// Rerun allows running the project's tests.
	Rerun bool
	// Confirm, if set, is asked before each re-run that Rerun allows, and may block.
	Confirm func(ctx context.Context) bool
	// IntegrationTests allows re-running Failsafe's tests too.
	IntegrationTests bool
	// BuildArgs are passed to Maven or Gradle.
	BuildArgs []string
	// BuildTool is [BuildToolWrapper], the default, or [BuildToolInstalled].
	BuildTool string
	// Budget limits the time spent on tracing passing tests, and on each search by trials; 0 gives DefaultBudget.
	Budget time.Duration
	// Changes counts recent edits as evidence.
	Changes bool
	// Prove allows undoing recent edits in the project's copy, to find the one that brings a failure.
	// It needs Rerun and Changes.
	Prove bool
	// Values reads the variables on the leading suspects' lines, in one more run of a failed test.
	Values bool
	// Fix allows trying patches in the project's copy, those of the model included.
	Fix bool
	// Experiments allows re-running failed tests with altered conditions.
	Experiments bool
	// Formula, if set, ranks by that one of [Formulas] alone, as one fault.
	Formula string
	Model   Model
	// Reviewed, if set, is the place of a suspect. The model reviews it, and no fault but its own.
	Reviewed Place
}

// Model says which model reviews the suspects. With no Name there is no review.
type Model struct {
	Name    string
	BaseURL string
	APIKey  string `json:"-"`
	// Complete, if set, answers in place of the server at BaseURL. Answers are kept under Name.
	Complete Completer `json:"-"`
	// Pipeline is "full", the default, or "paper".
	Pipeline string
	// ContextTokens is the size of the model's context, and TokenBudget the most that one
	// localization may use. 0 gives the default.
	ContextTokens, TokenBudget int
	// Votes is how many times the best candidates are compared; 0 gives one.
	Votes int
	// Transcript, if set, receives every request and answer.
	Transcript io.Writer `json:"-"`
	// Settings is what errors tell the user to correct.
	Settings ModelSettings
}

// ModelSettings says where the user sets each part of a [Model], such as "the setting baseUrl". One
// that is empty stands for the variable that [ModelFromEnv] reads.
type ModelSettings struct{ Name, BaseURL, APIKey string }

// ModelFromEnv reads AGENTFL_MODEL, AGENTFL_CONTEXT_TOKENS, AGENTFL_BASE_URL and AGENTFL_API_KEY. The
// last two fall back on OPENAI_BASE_URL and OPENAI_API_KEY.
func ModelFromEnv() Model {
	contextTokens, _ := strconv.Atoi(os.Getenv("AGENTFL_CONTEXT_TOKENS")) // Unset gives the default.
	return Model{
		ContextTokens: contextTokens,
		Name:          os.Getenv("AGENTFL_MODEL"),
		BaseURL:       cmp.Or(os.Getenv("AGENTFL_BASE_URL"), os.Getenv("OPENAI_BASE_URL")),
		APIKey:        cmp.Or(os.Getenv("AGENTFL_API_KEY"), os.Getenv("OPENAI_API_KEY")),
	}
}

// State says what a localization is doing.
type State string

// The states. Idle, done, cancelled and failed end a localization; the rest are steps of one.
const (
	// StateIdle means that there are no reports, or that the result was cleared.
	StateIdle State = "idle"
	// StateWaiting means that the user's build is still running.
	StateWaiting   State = "waiting"
	StateTesting   State = "testing"
	StateTracing   State = "tracing"
	StateReviewing State = "reviewing"
	StateDone      State = "done"
	StateCancelled State = "cancelled"
	StateFailed    State = "failed"
)

// Busy reports whether another update will follow without new input.
func (s State) Busy() bool {
	return s == StateWaiting || s == StateTesting || s == StateTracing || s == StateReviewing
}

// Update is a step of a localization.
type Update struct {
	State State
	// Message tells a reader what is going on, or what went wrong.
	Message string
	// Result is the best so far, and nil if there is nothing to show. The pointer changes only when
	// the result does.
	Result *Result
	// Snapshot is what Result was made from, and can be asked for another view of the same.
	Snapshot *Snapshot
}

// in returns an update with the same result in another state.
func (u Update) in(state State, message string) Update {
	u.State, u.Message = state, message
	return u
}
