package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
)

// quickJVM makes a JVM that lives for seconds start sooner.
const quickJVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn128m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"

// plan says what a workspace holds. Its repository has three tags: "clean" is the program with the
// committed edits, "harmless" adds the harmless ones to that, and "recent" the recent ones. The
// working tree has them all.
type plan struct {
	id, program                 string
	committed, harmless, recent []mistakes.Edit
	settings                    []mistakes.Setting
}

// sources write each program's project into an empty folder.
var sources = map[string]func(ctx context.Context, dir string) error{
	"toolshed": func(_ context.Context, dir string) error {
		if err := os.CopyFS(dir, os.DirFS(filepath.Join("examples", "toolshed"))); err != nil {
			return err
		}
		return os.RemoveAll(filepath.Join(dir, "target"))
	},
	"checkstyle": fetchCheckstyle,
}

// prepare makes the compiled, committed project that a program's workspaces are copies of.
func (c *collector) prepare(ctx context.Context, program string) error {
	dir := c.store.Path("programs", program)
	if _, err := os.Stat(dir + ".ready"); err == nil {
		return nil
	}
	write, ok := sources[program]
	if !ok {
		return fmt.Errorf("the manifest names an unknown program %q", program)
	}
	if err := emptyDir(dir); err != nil {
		return err
	}
	if err := write(ctx, dir); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("/target/\n"), 0o644); err != nil {
		return err
	}
	if err := quietly(ctx, dir, "mvn", "--batch-mode", "--quiet", "test"); err != nil {
		return err
	}
	if err := os.RemoveAll(filepath.Join(dir, "target", "surefire-reports")); err != nil {
		return err
	}
	if err := git(ctx, dir, []string{"init", "--initial-branch=main"}, []string{"add", "."}, commit("Start"), []string{"gc"}); err != nil {
		return err
	}
	return os.WriteFile(dir+".ready", nil, 0o644)
}

// makeWorkspace starts afresh, and leaves HEAD at "clean".
func (c *collector) makeWorkspace(ctx context.Context, p plan) error {
	base, dir := c.store.Path("programs", p.program), c.store.Workspace(p.id)
	if err := emptyDir(dir); err != nil {
		return err
	}
	// With the times kept, Maven compiles only what is edited.
	if err := quietly(ctx, base, "cp", "-pR", ".", dir); err != nil {
		return err
	}
	if len(p.committed) > 0 {
		if err := edit(base, dir, nil, p.committed); err != nil {
			return err
		}
		if err := git(ctx, dir, append(commit("Start"), "--amend")); err != nil {
			return err
		}
	}
	if err := edit(base, dir, p.committed, p.recent); err != nil {
		return err
	}
	err := git(ctx, dir, []string{"tag", "clean"}, commit("Work"), []string{"tag", "recent"}, []string{"reset", "--quiet", "--hard", "clean"})
	if err != nil {
		return err
	}
	if err := edit(base, dir, p.committed, p.harmless); err != nil {
		return err
	}
	if err := git(ctx, dir, commit("Tidy up"), []string{"tag", "harmless"}); err != nil {
		return err
	}
	if err := edit(base, dir, slices.Concat(p.committed, p.harmless), p.recent); err != nil {
		return err
	}
	return moveHead(ctx, dir, mistakes.Among)
}

// edit writes the files of the new edits into dir, from their clean text in base.
func edit(base, dir string, made, edits []mistakes.Edit) error {
	for _, e := range edits {
		clean, err := os.ReadFile(filepath.Join(base, e.File))
		if err != nil {
			return err
		}
		own := slices.DeleteFunc(slices.Concat(made, edits), func(other mistakes.Edit) bool { return other.File != e.File })
		text, err := mistakes.Apply(string(clean), own)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, e.File), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// moveHead moves main and the index, and touches no file of the working tree.
func moveHead(ctx context.Context, dir string, setting mistakes.Setting) error {
	tag := cmp.Or(map[mistakes.Setting]string{mistakes.Only: "harmless", mistakes.Committed: "recent"}[setting], "clean")
	return git(ctx, dir, []string{"reset", "--quiet", "--mixed", tag})
}

func commit(message string) []string {
	return []string{"-c", "user.name=bench", "-c", "user.email=bench@example.org", "commit", "--all", "--allow-empty", "--message", message}
}

func git(ctx context.Context, dir string, commands ...[]string) error {
	for _, args := range commands {
		if err := quietly(ctx, dir, "git", args...); err != nil {
			return err
		}
	}
	return nil
}

// quietly runs a program, and shows its output only if it fails.
func quietly(ctx context.Context, dir, program string, args ...string) error {
	if output, err := process(ctx, dir, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %q in %s: %w\n%s", program, args, dir, err, tail(output))
	}
	return nil
}

func process(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "MAVEN_OPTS="+quickJVM, "GIT_CONFIG_GLOBAL="+os.DevNull)
	// An interrupt lets the product end the JVMs that it started.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

func tail(output []byte) []byte { return output[max(len(output)-4000, 0):] }

func emptyDir(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o755)
}
