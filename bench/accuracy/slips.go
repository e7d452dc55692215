package main

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/proving"
)

const (
	pit = "org.pitest:pitest-maven:1.22.1:mutationCoverage"
	// slipTimeout ends the tests of a slip that makes them hang, which is then left out.
	slipTimeout = 40 * time.Second
)

// slipLibraries have quick suites, since each slip runs its whole suite.
var slipLibraries = []string{"commons-cli", "commons-csv", "gson", "jsoup"}

// mutation is one that PIT lists. It is of bytecode.
type mutation struct {
	File        string `xml:"sourceFile"`
	Class       string `xml:"mutatedClass"`
	Line        int    `xml:"lineNumber"`
	Description string `xml:"description"`
}

// spellings give the source of PIT's one-token mutations, by the end of their descriptions.
var spellings = map[string]map[string]string{
	"changed conditional boundary":   {"<": "<=", "<=": "<", ">": ">=", ">=": ">"},
	"negated conditional":            {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"},
	"addition with subtraction":      {"+": "-", "+=": "-=", "++": "--"},
	"subtraction with addition":      {"-": "+", "-=": "+=", "--": "++"},
	"multiplication with division":   {"*": "/", "*=": "/="},
	"division with multiplication":   {"/": "*", "/=": "*="},
	"modulus with multiplication":    {"%": "*"},
	"bitwise AND with OR":            {"&": "|"},
	"bitwise OR with AND":            {"|": "&"},
	"Shift Left with Shift Right":    {"<<": ">>"},
	"Shift Right with Shift Left":    {">>": "<<"},
	"Changed increment from 1 to -1": {"++": "--"},
	"Changed increment from -1 to 1": {"--": "++"},
	"Substituted 1 with 0":           {"1": "0", "true": "false"},
	"Substituted 0 with 1":           {"0": "1", "false": "true"},
	"Substituted -1 with 0":          {"-1": "0"},
	"Substituted 2 with 3":           {"2": "3"},
}

// token also matches what must be passed over: literals of text, comments, names and type arguments.
var token = regexp.MustCompile(`"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|//.*|\w<[\w\s,.?<>\[\]]*>|->|-1\b|[\w.]+|[-+*/%&|<>=!]+`)

// spell returns the slip in a line, if just one of its tokens can be meant.
func (m mutation) spell(line string) (corpus.Slip, bool) {
	var slips []corpus.Slip
	for ending, replacements := range spellings {
		for _, at := range token.FindAllStringIndex(line, -1) {
			if other, ok := replacements[line[at[0]:at[1]]]; ok && strings.HasSuffix(m.Description, ending) {
				slips = append(slips, corpus.Slip{Line: m.Line, Column: at[0], From: line[at[0]:at[1]], To: other})
			}
		}
	}
	if len(slips) != 1 {
		return corpus.Slip{}, false
	}
	slips[0].File = m.path()
	return slips[0], true
}

func (m mutation) path() string {
	return path.Join("src/main/java", path.Dir(strings.ReplaceAll(m.Class, ".", "/")), m.File)
}

func nameOf(s corpus.Slip) string { return fmt.Sprint(path.Base(s.File), "-", s.Line) }

// mutations prints a library's slips for the miner, which finds out whether a test notices them.
func (c *collector) mutations(ctx context.Context, out io.Writer, library string) error {
	_, slips, err := c.listSlips(ctx, library)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(slips)
}

// slips draws as many from each library as its tests notice.
func (c *collector) slips(ctx context.Context, out io.Writer, each int) error {
	var all []mended
	err := c.useOwnCache("slips")
	for _, library := range slipLibraries {
		if err != nil {
			break
		}
		var own []mended
		own, err = c.slipsOf(ctx, library, each)
		all = append(all, own...)
	}
	printMended(out, all)
	return err
}

func (c *collector) slipsOf(ctx context.Context, library string, wanted int) (all []mended, err error) {
	dir, slips, err := c.listSlips(ctx, library)
	suite := suiteOf(dir)
	for _, s := range slips {
		if len(all) == wanted || err != nil {
			break
		}
		var kept mended
		kept, err = proving.Kept(c.path("slips", library, nameOf(s)+".json"), func() (mended, error) { return trySlip(ctx, dir, suite, s) })
		if kept.Took > 0 {
			all = append(all, kept)
			fmt.Fprintf(os.Stderr, "%s %d/%d %s: %s to %s: patched %t in %.0f s\n", library, len(all), wanted, nameOf(s), s.From, s.To, kept.Diff != "", kept.Took.Seconds())
		}
	}
	return all, err
}

// listSlips has PIT list its mutations, with no test to run. They come in the order of a hash, one for a line.
func (c *collector) listSlips(ctx context.Context, library string) (dir string, slips []corpus.Slip, err error) {
	if dir, err = c.project(ctx, plan{ID: library + "-slips", Library: library, TestClasses: []string{}, Edits: []edit{}, Commit: true}, "maven"); err == nil {
		slips, err = listSlips(ctx, dir)
	}
	return dir, slips, err
}

func listSlips(ctx context.Context, dir string) (slips []corpus.Slip, err error) {
	if err := proving.Run(ctx, dir, "", "mvn", "--batch-mode", "--quiet", pit, "-DtargetClasses=org.apache.*,org.jsoup.*,com.google.*", "-DtargetTests=none.*", "-Dpit.dryRun=true",
		"-DoutputFormats=XML", "-Dmutators=CONDITIONALS_BOUNDARY,NEGATE_CONDITIONALS,MATH,INCREMENTS,INLINE_CONSTS"); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, "target", "pit-reports", "mutations.xml"))
	var report struct {
		Mutations []mutation `xml:"mutation"`
	}
	if err = errors.Join(err, xml.Unmarshal(data, &report)); err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, m := range corpus.Shuffled(report.Mutations, func(m mutation) string { return fmt.Sprint(m) }) {
		text, err := os.ReadFile(filepath.Join(dir, m.path()))
		if err != nil {
			return nil, err
		}
		if s, ok := m.spell(strings.Split(string(text), "\n")[m.Line-1]); ok && !taken[nameOf(s)] {
			slips, taken[nameOf(s)] = append(slips, s), true
		}
	}
	return slips, nil
}

func trySlip(ctx context.Context, dir string, suite []string, s corpus.Slip) (mended, error) {
	if err := errors.Join(proving.Run(ctx, dir, "", "git", "checkout", "--", "src/main"), forget()); err != nil {
		return mended{}, err
	}
	data, err := os.ReadFile(filepath.Join(dir, s.File))
	if err != nil {
		return mended{}, err
	}
	lines := strings.Split(string(data), "\n")
	lines[s.Line-1] = lines[s.Line-1][:s.Column] + s.To + lines[s.Line-1][s.Column+len(s.From):]
	if err := os.WriteFile(filepath.Join(dir, s.File), []byte(strings.Join(lines, "\n")), 0o644); err != nil {
		return mended{}, err
	}
	limited, cancel := context.WithTimeout(ctx, slipTimeout)
	defer cancel()
	// A slip that does not compile, hangs, ends the JVM or fails no test is left out.
	if failed, _, _ := proving.Maven(limited, dir, suite...); len(failed) == 0 {
		return mended{}, ctx.Err()
	}
	return mend(ctx, dir)
}
