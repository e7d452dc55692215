package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/uri"
)

func (e *editor) jvmOption(argument object) (option string) {
	var got launchOption
	if err := e.run(commandJVMOption, argument, &got); err != nil {
		e.t.Error(err)
	}
	return got.Option
}

func TestAnEditorsRunIsTracedAfterOneConsent(t *testing.T) {
	e := start(t, "{}", nil)
	options := make(chan string)
	go func() { options <- e.jvmOption(object{"uri": e.uri("module")}) }()
	e.answers <- allow
	option := <-options
	contains(t, option, "-javaagent:"+os.Getenv("AGENTFL_CONFIG_DIR"))
	equal(t, "the option of the next run", e.jvmOption(object{"folder": e.uri("")}), option)
	equal(t, "the option of a run elsewhere", e.jvmOption(object{"uri": uri.File(filepath.Dir(e.root))}), "")
	e.checkConfirm("a re-run", e.root, nil, true, false)
	equal(t, "questions", len(e.messages("window/showMessageRequest")), 1)
}

func TestAnEditorsRunIsLeftAloneWithoutConsent(t *testing.T) {
	for _, answer := range []any{deny, nil} {
		e := start(t, "{}", nil)
		options := make(chan string)
		go func() { options <- e.jvmOption(nil) }()
		e.answers <- answer
		equal(t, "options", []string{<-options, e.jvmOption(nil)}, []string{"", ""})
		equal(t, "questions", len(e.messages("window/showMessageRequest")), 1)
	}
	for _, settings := range []object{{"rerun": "never"}, {"rerun": "always", "traceRuns": false}} {
		equal(t, "option", start(t, "{}", settings).jvmOption(nil), "")
	}
}

func TestARunGoesOnWhereTheTracerCannotBeInstalled(t *testing.T) {
	e := start(t, "{}", object{"rerun": "always"})
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", "")
	equal(t, "option", e.jvmOption(nil), "")
	contains(t, strings.Join(e.messages("window/showMessage"), "\n"), "run without the tracer", "no JDK")
}
