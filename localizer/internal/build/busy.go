package build

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

// Busy reports whether the user is building in root, or someone holds it. Idle daemons, language
// servers, builds that serve an application, a build that started this process and our own runs
// do not count.
func Busy(root string) bool {
	if held(root) {
		return true
	}
	root = resolved(root)
	for _, p := range processes() {
		args := arguments(p)
		if !isTestJVM(args) && !isBuild(args) {
			continue
		}
		dir, err := p.Cwd()
		if err != nil || Original(dir) != dir {
			continue
		}
		if dir = resolved(projectDir(dir, args)); (within(root, dir) || !isTestJVM(args) && includes(dir, root)) && !isAncestor(p) {
			return true
		}
	}
	return false
}

// includes reports whether the build in dir builds root too.
func includes(dir, root string) bool {
	return within(dir, root) && (nearest(root, gradleSettings...) == dir ||
		slices.ContainsFunc(readReactor(dir).modules, func(module string) bool { return within(root, module) }))
}

func processes() []*process.Process {
	ids, _ := process.Pids()
	all := make([]*process.Process, len(ids))
	for i, id := range ids {
		all[i] = &process.Process{Pid: id}
	}
	return all
}

func arguments(p *process.Process) []string {
	args, _ := p.CmdlineSlice()
	return args
}

func programName(path string) string {
	name := filepath.Base(strings.Trim(path, `"`))
	if runtime.GOOS == "windows" {
		name = strings.ToLower(name)
	}
	if ext := filepath.Ext(name); ext == ".exe" || ext == ".cmd" || ext == ".bat" {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

func isJava(args []string) bool {
	return len(args) > 0 && (programName(args[0]) == "java" || programName(args[0]) == "javaw")
}

func isTestJVM(args []string) bool {
	return isJava(args) && slices.ContainsFunc(args, func(arg string) bool {
		return strings.Contains(arg, "Gradle Test Executor") || strings.Contains(arg, "surefirebooter") ||
			strings.Contains(arg, "surefireargs") || strings.HasSuffix(arg, ".ForkedBooter")
	})
}

// serves matches the goals and tasks that run until the user stops them.
var serves = regexp.MustCompile(`^(?:[^-].*:(?:run|run-war|test-run|dev|remote-dev|watch)|exec:(?:java|exec)(?:@.*)?|` +
	`(?:[^-]*:)?(?:run|bootRun|bootTestRun|quarkusDev|appRun|libertyDev)|--continuous|--foreground)$`)

func isBuild(args []string) bool {
	if !isJava(args) {
		return len(args) > 0 && programName(args[0]) == "mvnd" && !slices.ContainsFunc(args, serves.MatchString)
	}
	maven := slices.ContainsFunc(args, func(arg string) bool {
		return arg == "org.codehaus.plexus.classworlds.launcher.Launcher" || strings.HasSuffix(arg, ".MavenWrapperMain")
	}) && !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-Dmvnd.id=") })
	gradle := slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "-Dorg.gradle.appname=") }) &&
		!slices.Contains(args, "-t")
	return (maven || gradle) && !slices.ContainsFunc(args, serves.MatchString)
}

// projectDir returns the folder that a Maven or Gradle command started in dir builds.
func projectDir(dir string, args []string) string {
	for i, arg := range args {
		name, value, ok := strings.Cut(arg, "=")
		if !ok && i+1 < len(args) {
			value = args[i+1]
		}
		if name == "-f" || name == "--file" || (name == "-p" || name == "--project-dir") && !isTestJVM(args) {
			if dir = relativeTo(dir, value); strings.HasSuffix(dir, ".xml") {
				return filepath.Dir(dir)
			}
			break
		}
	}
	return dir
}

// isAncestor reports whether p waits for this process, so that waiting for it would never end.
func isAncestor(p *process.Process) bool {
	id := int32(os.Getppid())
	for range 64 {
		if id == p.Pid {
			return true
		}
		var err error
		if id, err = (&process.Process{Pid: id}).Ppid(); err != nil || id == 0 {
			break
		}
	}
	return false
}

// Hold makes [Busy] true for root in every process, until release is called or this process ends.
func Hold(root string) (release func(), err error) {
	dir, err := cache.Workspace(root)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "hold-*")
	if err != nil {
		return nil, err
	}
	_ = file.Close()
	lock := flock.New(file.Name())
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return func() {
		_ = lock.Unlock()
		_ = os.Remove(file.Name())
	}, nil
}

func held(root string) bool {
	dir, err := cache.Workspace(root)
	if err != nil {
		return false
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "hold-") {
			continue
		}
		// A shared lock, so that two who look do not take each other for holders.
		lock := flock.New(filepath.Join(dir, entry.Name()), flock.SetFlag(os.O_RDONLY))
		free, err := lock.TryRLock()
		if err == nil && !free {
			return true
		}
		_ = lock.Unlock()
		// A young file may be about to be locked.
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(lock.Path())
		}
	}
	return false
}
