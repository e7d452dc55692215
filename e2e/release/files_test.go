package release

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// files returns those of the release that match a pattern.
func files(t *testing.T, pattern string) []string {
	t.Helper()
	dir := os.Getenv("AGENTFL_TEST_RELEASE")
	if dir == "" {
		t.Skip("set AGENTFL_TEST_RELEASE to the folder that scripts/release wrote, or run scripts/test --slow")
	}
	found := must(filepath.Glob(filepath.Join(dir, pattern)))
	if len(found) == 0 {
		t.Fatalf("%s has no %s", dir, pattern)
	}
	return found
}

// unpack returns a new folder with what an archive holds.
func unpack(t *testing.T, archive string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my tools")
	check(t, os.Mkdir(dir, 0o755))
	if strings.HasSuffix(archive, ".tar.gz") {
		check(t, exec.Command("tar", "-xzf", archive, "-C", dir).Run())
	} else {
		zipped := must(zip.OpenReader(archive))
		defer zipped.Close()
		check(t, os.CopyFS(dir, zipped))
	}
	return dir
}

func TestChecksums(t *testing.T) {
	sums := string(must(os.ReadFile(files(t, "SHA256SUMS")[0])))
	for _, path := range files(t, "agentfl-*") {
		if line := fmt.Sprintf("%x  %s\n", sha256.Sum256(must(os.ReadFile(path))), filepath.Base(path)); !strings.Contains(sums, line) {
			t.Errorf("SHA256SUMS lacks %s", line)
		}
	}
}

// TestEachServerFitsItsPlatform is all that can be checked of a platform that cannot run here.
func TestEachServerFitsItsPlatform(t *testing.T) {
	system := regexp.MustCompile(`^(lib(c|dl|pthread|resolv)\.so\.\d|ld-linux.*|(?i:kernel32|ntdll|api-ms-win-crt-.*)\.dll|/usr/lib/lib(System|resolv)\..*|/System/Library/Frameworks/.*)$`)
	for _, path := range files(t, "*.vsix") {
		vsix := must(zip.OpenReader(path))
		defer vsix.Close()
		server := must(fs.Glob(vsix, "extension/dist/agentfl-lsp*"))[0]
		platform, libraries := describe(t, must(fs.ReadFile(vsix, server)))
		if !strings.HasSuffix(path, platform+".vsix") || !bytes.Contains(must(fs.ReadFile(vsix, "extension.vsixmanifest")), []byte(`TargetPlatform="`+platform)) {
			t.Errorf("%s holds a server for %s", path, platform)
		}
		for _, library := range libraries {
			if !system.MatchString(library) {
				t.Errorf("%s needs %s, which is no part of the system", path, library)
			}
		}
		if licence, _ := fs.ReadFile(vsix, "extension/dist/licences/asm.txt"); !bytes.Contains(licence, []byte("INRIA")) {
			t.Errorf("%s lacks ASM's licence", path)
		}
	}
}

// describe returns a program's platform, and the libraries that it loads.
func describe(t *testing.T, program []byte) (platform string, libraries []string) {
	if f, err := elf.NewFile(bytes.NewReader(program)); err == nil {
		return "linux-" + map[elf.Machine]string{elf.EM_X86_64: "x64", elf.EM_AARCH64: "arm64"}[f.Machine], must(f.ImportedLibraries())
	}
	if f, err := macho.NewFile(bytes.NewReader(program)); err == nil {
		const signature = 0x1d // LC_CODE_SIGNATURE
		if f.Cpu == macho.CpuArm64 && !slices.ContainsFunc(f.Loads, func(l macho.Load) bool { return f.ByteOrder.Uint32(l.Raw()) == signature }) {
			t.Error("the server for Apple's processors has no signature, and would be killed")
		}
		return "darwin-" + map[macho.Cpu]string{macho.CpuAmd64: "x64", macho.CpuArm64: "arm64"}[f.Cpu], must(f.ImportedLibraries())
	}
	f := must(pe.NewFile(bytes.NewReader(program)))
	for _, symbol := range must(f.ImportedSymbols()) {
		_, library, _ := strings.Cut(symbol, ":")
		libraries = append(libraries, library)
	}
	return "win32-" + map[uint16]string{pe.IMAGE_FILE_MACHINE_AMD64: "x64", pe.IMAGE_FILE_MACHINE_ARM64: "arm64"}[f.Machine], slices.Compact(libraries)
}
