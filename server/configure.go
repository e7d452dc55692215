package server

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	section = "agentfl"
	// settingsPatience is how long the editor may take to send its settings.
	settingsPatience = 10 * time.Second
)

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	var sections map[string]json.RawMessage
	_ = json.Unmarshal(params.Settings, &sections) // Editors that want to be asked send anything.
	s.inOrder(func() {
		s.pushed = sections[section]
		s.configure()
	})
}

// configure gives each folder a watcher with the current settings. It is a job for inOrder.
func (s *server) configure() {
	for _, f := range s.allFolders() {
		pulled, ok := s.pullSettings(f)
		if s.ctx.Err() != nil {
			return
		}
		if !ok && f.watcher != nil {
			continue // The settings in force may be stricter than those that are left.
		}
		next, problems := parseSettings(s.initOptions, s.pushed, pulled)
		for _, problem := range problems {
			if !slices.Contains(f.problems, problem) {
				s.tell(notice{protocol.MessageTypeWarning, problem, true})
			}
		}
		f.problems = problems
		s.apply(f, next)
	}
	s.publish()
}

// pullSettings asks an editor that can be asked. ok is false if it fails to answer.
func (s *server) pullSettings(f *folder) (settings []byte, ok bool) {
	if !s.client.configuration {
		return nil, true
	}
	ctx, cancel := context.WithTimeout(s.ctx, settingsPatience)
	defer cancel()
	params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{ScopeURI: &f.uri, Section: new(section)}}}
	var answers []protocol.LSPAny
	if err := s.call(ctx, protocol.MethodWorkspaceConfiguration, params, &answers); err != nil || len(answers) == 0 {
		return nil, err == nil
	}
	return answers[0], true
}

func (s *server) apply(f *folder, next settings) {
	s.mu.Lock()
	// top and faults only change the query, and need no new localization.
	changed := f.settings.rerun != next.rerun || f.settings.editorModel != next.editorModel || !reflect.DeepEqual(f.settings.options, next.options)
	f.allFaults = f.allFaults && f.settings.faults == next.faults
	f.settings, f.view = next, nil
	s.mu.Unlock()

	opts := next.options
	opts.Rerun = next.rerun != rerunNever
	if next.rerun == rerunAsk {
		opts.Confirm = func(ctx context.Context) bool { return s.confirm(ctx, f) }
	}
	opts.Model.Settings = s.client.modelSettings(next.modelInSettings)
	if opts.Model.Name == "" && next.editorModel.ID != "" {
		opts.Model = s.borrow(next.editorModel, opts.Model)
	}
	opts.Top = 1 // The least: the suspects to show come from the snapshot.
	if f.watcher != nil {
		if changed {
			f.watcher.Configure(opts)
		}
		return
	}
	s.loadDismissals(f)
	w, err := s.engine.watch(f.root, opts, func(update localizer.Update) { s.onUpdate(f, update) })
	if err != nil {
		s.onUpdate(f, localizer.Update{State: localizer.StateFailed, Message: err.Error()})
		return
	}
	f.watcher = w
}

// modelSettings names the places where the user has set the model up, for its errors to point to.
func (c client) modelSettings(inSettings bool) localizer.ModelSettings {
	switch {
	case !inSettings:
		return localizer.ModelSettings{}
	case c.modelSetUp == "":
		return localizer.ModelSettings{Name: "the setting model", BaseURL: "the setting baseUrl"}
	}
	in := " in " + plain(c.modelSetUp, nameLimit)
	return localizer.ModelSettings{Name: "the model's name" + in, BaseURL: "the address" + in, APIKey: "the key" + in}
}
