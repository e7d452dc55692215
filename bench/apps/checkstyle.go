package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	checkstyleVersion = "8.36.1"
	checkstyleSuite   = "bookworm"
	checkstylePackage = "com/puppycrawl/tools/checkstyle/"
	unitTests         = "src/test/java/" + checkstylePackage
	styleTests        = "src/it/java/com/google/checkstyle/test/"
)

//go:embed testdata/checkstyle.pom.xml
var checkstylePom []byte

// checkstyleTests are the tests that run, and what they build on. None reaches the network.
var checkstyleTests = []string{
	unitTests + "AbstractModuleTestSupport.java",
	unitTests + "AbstractPathTestSupport.java",
	unitTests + "AbstractTreeTestSupport.java",
	unitTests + "AbstractXmlTestSupport.java",
	unitTests + "internal/utils",
	unitTests + "ConfigurationLoaderTest.java",
	unitTests + "DefaultLoggerTest.java",
	unitTests + "XMLLoggerTest.java",
	unitTests + "api/LocalizedMessageTest.java",
	unitTests + "checks/blocks/EmptyBlockCheckTest.java",
	unitTests + "checks/coding/MagicNumberCheckTest.java",
	unitTests + "checks/header/HeaderCheckTest.java",
	unitTests + "checks/imports/ImportControlLoaderTest.java",
	unitTests + "checks/imports/UnusedImportsCheckTest.java",
	unitTests + "checks/javadoc/JavadocParagraphCheckTest.java",
	unitTests + "checks/metrics/CyclomaticComplexityCheckTest.java",
	unitTests + "checks/naming/ConstantNameCheckTest.java",
	unitTests + "checks/sizes/LineLengthCheckTest.java",
	"src/it/java/org/checkstyle/base",
	styleTests + "base/AbstractGoogleModuleTestSupport.java",
	styleTests + "chapter4formatting/rule411bracesareused",
	styleTests + "chapter4formatting/rule44columnlimit",
	styleTests + "chapter5naming/rule523methodnames",
	styleTests + "chapter5naming/rule525nonconstantfieldnames",
}

// fetchCheckstyle takes the source and tests from Debian, and the generated parsers from Maven's release.
func fetchCheckstyle(ctx context.Context, dir string) error {
	downloads, err := os.MkdirTemp("", "checkstyle")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(downloads) }()
	if err := debianSource(ctx, downloads, "checkstyle", checkstyleSuite); err != nil {
		return err
	}
	// The tests of Google's style join the others, so that one run has both.
	unpack := slices.Concat([]string{
		"tar", "--extract", "--no-same-owner", "--file", "checkstyle_" + checkstyleVersion + ".orig.tar.xz", "--directory", dir,
		"--strip-components=1", "--transform=s,/src/it/java/,/src/test/java/,", "--no-anchored",
		"src/main", "src/test/resources", "src/test/resources-noncompilable", "src/it/resources/com/google",
	}, checkstyleTests)
	for _, args := range [][]string{
		unpack,
		{"mvn", "--batch-mode", "--quiet", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack",
			"-Dartifact=com.puppycrawl.tools:checkstyle:" + checkstyleVersion, "-DoutputDirectory=generated",
			"-Dmdep.unpack.includes=**/grammar/Generated*.class,**/grammar/javadoc/Javadoc*.class"},
		{"mkdir", filepath.Join(dir, "lib")},
		{"jar", "--create", "--file", filepath.Join(dir, "lib", "grammar.jar"), "-C", "generated", "."},
	} {
		if err := quietly(ctx, downloads, args[0], args[1:]...); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "pom.xml"), checkstylePom, 0o644)
}

// debianSource downloads a source package's tarball. Apt gets lists of its own, so that the system's stay as they are.
func debianSource(ctx context.Context, dir, name, suite string) error {
	output, err := process(ctx, dir, "apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)").Output()
	if err != nil {
		return fmt.Errorf("apt-get: %w: run this on Debian", err)
	}
	mirrors := strings.Fields(string(output))
	i := slices.IndexFunc(mirrors, func(uri string) bool { return strings.HasSuffix(uri, "/debian/") })
	if i < 0 {
		return errors.New("apt knows no Debian mirror: run this on Debian")
	}
	list := filepath.Join(dir, "sources.list")
	entry := fmt.Sprintf("deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n", mirrors[i], suite)
	if err := errors.Join(os.WriteFile(list, []byte(entry), 0o644), os.MkdirAll(filepath.Join(dir, "lists", "partial"), 0o755)); err != nil {
		return err
	}
	own := []string{"-q", "-o", "Dir::Etc::SourceList=" + list, "-o", "Dir::Etc::SourceParts=-",
		"-o", "Dir::State::Lists=" + filepath.Join(dir, "lists"), "-o", "Dir::Cache=" + dir}
	if err := quietly(ctx, dir, "apt-get", append(own, "update")...); err != nil {
		return err
	}
	return quietly(ctx, dir, "apt-get", append(own, "source", "--tar-only", "--only-source", name)...)
}
