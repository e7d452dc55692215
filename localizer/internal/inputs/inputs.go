// Package inputs tells whether a project has changed: its source, its resources or its build files.
package inputs

import (
	"context"
	"fmt"
	"hash/fnv"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/dirwalk"
)

// Project is the state of all that a project's tests depend on, as far as it lies in the project.
type Project struct {
	// State changes with any file. Assets changes with those that are not indexed source.
	State, Assets uint64
	// LastEdit is the time of the newest file, and LastAssetEdit that of the newest asset.
	LastEdit, LastAssetEdit time.Time
	// LastMove is the time of the newest folder of sources or resources. It tells of files that were
	// removed, but also of an editor's own.
	LastMove time.Time

	// AssetFiles lists the files that are not indexed source.
	AssetFiles []Asset

	files []file
}

// Asset is a resource or a build file.
type Asset struct {
	Path     string
	Size     int64
	Modified time.Time
	Build    bool
}

type file struct {
	path     string
	modified time.Time
}

// Scan finds the assets under root, and takes the source from index. The error is ctx's.
func Scan(ctx context.Context, root string, index code.Index, languages code.Languages) (*Project, error) {
	s := scanner{Project: &Project{}, languages: languages}
	dirwalk.Walk(ctx, root, func(dir dirwalk.Folder) { s.folder(dir, "", false) })
	slices.Sort(s.stamps)
	hash := fnv.New64a()
	fmt.Fprint(hash, s.stamps)
	s.Assets, s.LastAssetEdit = hash.Sum64(), s.LastEdit
	for _, f := range index.Files() {
		fmt.Fprintln(hash, f.Path, f.Hash)
		s.note(f.Path, f.Modified)
	}
	s.State = hash.Sum64()
	return s.Project, ctx.Err()
}

// Resources returns the paths of the assets under root that are no build files.
func Resources(ctx context.Context, root string, languages code.Languages) (paths []string) {
	s := scanner{Project: &Project{}, languages: languages}
	dirwalk.Walk(ctx, root, func(dir dirwalk.Folder) { s.folder(dir, "", false) })
	for _, asset := range s.AssetFiles {
		if !asset.Build {
			paths = append(paths, asset.Path)
		}
	}
	return paths
}

// EditedAfter returns the paths of the files that are newer than a time.
func (p *Project) EditedAfter(t time.Time) (paths []string) {
	for _, f := range p.files {
		if f.modified.After(t) {
			paths = append(paths, f.path)
		}
	}
	return paths
}

func (p *Project) note(path string, modified time.Time) {
	p.files = append(p.files, file{path, modified})
	if modified.After(p.LastEdit) {
		p.LastEdit = modified
	}
}

var (
	// dataFolders hold what tests may read. Other folders hold too much that changes by itself, such
	// as logs and the output of this program.
	dataFolders = []string{"src", "resources", "res", "test", "tests", "testdata", "test-data", "fixtures", "config", "conf", "lib", "libs", "gradle"}
	// outputFolders are skipped outside src.
	outputFolders = []string{"target", "build", "out", "bin"}
	buildFiles    = []string{"pom.xml", "build.xml", "gradle.properties", "lombok.config"}
	mavenSettings = []string{".mvn/maven.config", ".mvn/jvm.config", ".mvn/extensions.xml"}
)

type scanner struct {
	*Project
	languages code.Languages
	stamps    []string
}

func (s *scanner) folder(dir dirwalk.Folder, relative string, isData bool) {
	if isData {
		if info, err := os.Stat(dir.Resolved); err == nil && info.ModTime().After(s.LastMove) {
			s.LastMove = info.ModTime()
		}
	}
	names := slices.DeleteFunc(slices.Clone(dir.Files), func(name string) bool {
		return !isBuildFile(name) && (!isData || s.languages.Reads(name) || isScratch(name))
	})
	if slices.Contains(names, "pom.xml") {
		names = append(names, mavenSettings...)
	}
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir.Resolved, name)); err == nil {
			s.stamps = append(s.stamps, fmt.Sprintln(path.Join(relative, name), info.Size(), info.ModTime().UnixNano()))
			s.note(path.Join(relative, name), info.ModTime())
			isBuild := isBuildFile(name) || slices.Contains(mavenSettings, name) || path.Base(relative) == "gradle"
			s.AssetFiles = append(s.AssetFiles, Asset{path.Join(relative, name), info.Size(), info.ModTime(), isBuild})
		}
	}
	inSource := slices.Contains(strings.Split(relative, "/"), "src") && !slices.ContainsFunc(dir.Files, isBuildFile)
	for _, name := range dir.Folders {
		holdsData := isData || slices.Contains(dataFolders, name)
		if !inSource && slices.Contains(outputFolders, name) || dir.IsLink(name) && !holdsData {
			continue
		}
		dir.Enter(name, func(sub dirwalk.Folder) {
			// A module may have the name of a folder of data, as lib often does.
			isModule := !inSource && slices.ContainsFunc(sub.Files, isBuildFile)
			s.folder(sub, path.Join(relative, name), holdsData && !isModule)
		})
	}
}

func isBuildFile(name string) bool {
	return slices.Contains(buildFiles, name) || strings.HasSuffix(name, ".gradle") || strings.HasSuffix(name, ".gradle.kts")
}

// isScratch reports whether a file is an editor's or a log.
func isScratch(name string) bool {
	return name[0] == '.' || name[0] == '#' || strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".log")
}
