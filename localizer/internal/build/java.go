package build

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// longestLine keeps within the 32,767 characters that Windows gives a command line, quotes included.
const longestLine = 30_000

// Java returns the command that starts the JDK at home. A class path (-cp) that is too long for a
// command line is listed in a jar in the folder scratch. Unlike a file of arguments, that works on Java 8.
func Java(home, scratch string, args []string) (*exec.Cmd, error) {
	if at := slices.Index(args, "-cp") + 1; at > 0 && at < len(args) && len(strings.Join(args, " ")) > longestLine {
		jar, err := classPathJar(scratch, filepath.SplitList(args[at]))
		if err != nil {
			return nil, fmt.Errorf("cannot write the class path: %w", err)
		}
		args = slices.Clone(args)
		args[at] = jar
	}
	return exec.Command(filepath.Join(home, "bin", "java"), args...), nil
}

func classPathJar(dir string, entries []string) (string, error) {
	list := []byte("Class-Path:")
	for _, entry := range entries {
		path := "/" + strings.TrimPrefix(filepath.ToSlash(entry), "/")
		if strings.HasPrefix(entry, `\\`) {
			path = "//" + filepath.ToSlash(entry) // a share, as Java spells it
		}
		if info, err := os.Stat(entry); err == nil && info.IsDir() {
			path += "/"
		}
		list = append(list, " file:"+(&url.URL{Path: path}).EscapedPath()...)
	}
	// A manifest's lines hold 72 bytes, and go on after a space.
	var lines []string
	for line := range slices.Chunk(list, 69) {
		lines = append(lines, string(line))
	}
	file, err := os.CreateTemp(dir, "class-path-*.jar")
	if err != nil {
		return "", err
	}
	jar := zip.NewWriter(file)
	manifest, err := jar.Create("META-INF/MANIFEST.MF")
	if err == nil {
		_, err = io.WriteString(manifest, "Manifest-Version: 1.0\r\n"+strings.Join(lines, "\r\n ")+"\r\n\r\n")
	}
	return file.Name(), errors.Join(err, jar.Close(), file.Close())
}
