package llm

import (
	"encoding/json"

	openai "github.com/sashabaranov/go-openai"
)

const (
	// thinkingTokens is the room that a reasoning model gets before its answer, as OpenAI advises.
	thinkingTokens = 25000
	// mostHalvings of that room bring it under the lowest limit on output that servers have, 4,096.
	mostHalvings = 3
)

// format is how the shape of the answer is asked for, from the strictest to the plainest.
type format uint8

const (
	boundedSchema format = iota
	// Some servers refuse a schema that limits lengths.
	unboundedSchema
	anyJSON
	// plainText also does without the system role.
	plainText
)

// dialect is what has been learnt about the server.
type dialect struct {
	format format
	// reasoning models take max_completion_tokens, and no temperature.
	reasoning bool
	// thinks is set for any model that spends tokens before it answers.
	thinks bool
	// halvings counts the times that the server refused so much room to think.
	halvings int
	noSeed   bool
	// serial is set if requests share one context, and so must take turns.
	serial bool
}

// with returns what both know.
func (d dialect) with(other dialect) dialect {
	return dialect{
		format: max(d.format, other.format), reasoning: d.reasoning || other.reasoning, thinks: d.thinks || other.thinks,
		halvings: max(d.halvings, other.halvings), noSeed: d.noSeed || other.noSeed, serial: d.serial || other.serial,
	}
}

// adapt returns the dialect that a remedy calls for. It is d if there is no other to try.
func (d dialect) adapt(r remedy) dialect {
	switch {
	case r == askAsReasoningModel:
		d.reasoning, d.thinks = true, true
	case r == giveRoomToThink:
		d.thinks = true
	case r == giveLessRoom && d.thinks:
		d.halvings = min(d.halvings+1, mostHalvings)
	case r == dropSeed && !d.noSeed:
		d.noSeed = true
	case r == takeTurns:
		d.serial = true
	case r == askPlainer || r == dropSeed:
		d.format = min(d.format+1, plainText)
	}
	return d
}

// answerLimit is the most tokens that the model should be allowed to write.
func (d dialect) answerLimit(m Request) int {
	if !d.thinks {
		return m.AnswerTokens
	}
	limit := m.AnswerTokens + thinkingTokens>>d.halvings
	if m.ContextTokens > 0 {
		limit = min(limit, m.ContextTokens-m.PromptTokens)
	}
	return max(limit, m.AnswerTokens)
}

func (d dialect) request(model string, m Request, limit int) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{
		Model: model,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: m.System},
			{Role: openai.ChatMessageRoleUser, Content: m.User},
		},
	}
	if d.reasoning {
		request.MaxCompletionTokens = limit
	} else {
		request.MaxTokens = limit //nolint:staticcheck // Ollama and older servers read only this field.
		// go-openai leaves out a temperature of 0.
		request.Temperature = 0.01
		if m.Sample > 0 {
			request.Temperature = 0.7
		}
	}
	if m.Sample > 0 && d.format < plainText && !d.noSeed {
		request.Seed = &m.Sample
	}
	switch d.format {
	case boundedSchema, unboundedSchema:
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type: openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{
				Name: m.Task, Strict: true, Schema: json.RawMessage(m.Shape.schema(d.format == boundedSchema)),
			},
		}
	case anyJSON:
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	case plainText:
		request.Messages = []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: m.System + "\n\n" + m.User}}
	}
	return request
}
