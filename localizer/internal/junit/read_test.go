package junit

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func mustParse(t *testing.T, xml string) *Report {
	t.Helper()
	report, err := parse(strings.NewReader(xml), "r.xml", newPool())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// summary gives "status class#name [type|message|output]" for each test.
func summary(tests []testrun.Test) []string {
	var lines []string
	for _, test := range tests {
		line := fmt.Sprintf("%v %s#%s", test.Status, test.Class, test.Name)
		if f := test.Failure; f != nil {
			line += " [" + strings.TrimRight(f.Type+"|"+f.Message+"|"+f.Output, "|") + "]"
		}
		lines = append(lines, line)
	}
	return lines
}

func check(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func suite(cases ...string) string {
	return `<testsuite name="p.T">` + strings.Join(cases, "\n") + `</testsuite>`
}

func passes(name string) string { return `<testcase name="` + name + `"/>` }

// fails gives a test case that failed in a method of p.T.
func fails(name, method string) string {
	return `<testcase name="` + name + `"><failure>p.E` + "\n\tat p.T." + method + "(T.java:1)\n</failure></testcase>"
}

var forms = []struct {
	name, xml string
	want      []string
}{
	{"no message", suite(`<testcase name="a"><error/></testcase>`), []string{"failed p.T#a []"}},
	{"type and message from the trace", suite(`<testcase name="a"><error>p.E: one&#10;two</error></testcase>`), []string{"failed p.T#a [p.E|one\ntwo]"}},
	{"Gradle repeats the type", suite(`<testcase name="a"><failure type="p.E" message="p.E: no">p.E: no</failure></testcase>`), []string{"failed p.T#a [p.E|no]"}},
	{"a message that is a class", suite(`<testcase name="a"><failure type="p.E" message="p.E: no">p.E: p.E: no</failure></testcase>`), []string{"failed p.T#a [p.E|p.E: no]"}},
	{"Surefire 2 garbles the type", suite(`<testcase name="a"><failure type="p.E&#10;at p.T.a(T.java">p.E</failure></testcase>`), []string{"failed p.T#a [p.E]"}},
	{"error outside a test case", suite(`<error type="p.E"/>`), []string{"failed p.T# [p.E]"}},
	{"Ant's package", `<testsuites><testsuite name="T" package="p"><error/></testsuite></testsuites>`, []string{"failed p.T# []"}},
	{"names stay as written", suite(`<testcase classname="T(H2)" name="[1] a"/>`, passes("initializationError")), []string{"passed T(H2)#[1] a", "passed p.T#initializationError"}},
	{"control characters", `<?xml version="1.1"?>` + suite("<testcase name='a'><error message='\x1b[1m&#27;&#0;'/></testcase>"), []string{"failed p.T#a [|\x1b[1m\x1b\x00]"}},
	{"surrogate references", suite(passes("&#xD83D;&#xde00; &#55357;!")), []string{"passed p.T#😀 \ufffd!"}},
	{"unescaped marks", suite(`<testcase name="a<b>&c"><error>1 < 2 && x</error></testcase>`), []string{"failed p.T#a<b>&c [|1 < 2 && x]"}},
	{"markup in output and comments", suite(`<!-- <testcase/> --><testcase name="a"><system-out><![CDATA[<error/>]]></system-out></testcase>`), []string{"passed p.T#a"}},
	{"prefixes", `<j:testsuite xmlns:j="x" name="T"><j:testcase name="a"><j:skipped/></j:testcase></j:testsuite>`, []string{"skipped T#a"}},
	{"joined files", suite(passes("a")) + `<?xml version="1.0"?>` + suite(passes("b")) + "\x1a", []string{"passed p.T#a", "passed p.T#b"}},
	{"a doctype", `<!DOCTYPE testsuite SYSTEM "a>b.dtd" [ <!ELEMENT a ANY> ]>` + suite(passes("a")), []string{"passed p.T#a"}},
	{"own output", suite(`<testcase name="a"><system-out>o</system-out><error/></testcase><system-out>all</system-out>`), []string{"failed p.T#a [||o]"}},
	{"the class's output", suite(`<testcase name="a"><error/></testcase>`, passes("b"), `<system-out>all</system-out>`), []string{"failed p.T#a [||" + classOutput + "all]", "passed p.T#b"}},

	{"Surefire's flake", suite(`<testcase name="a"><flakyError><stackTrace>p.E</stackTrace><system-out>o</system-out></flakyError></testcase>`), []string{"flaky p.T#a [p.E||o]"}},
	{"Surefire's failed retry", suite(`<testcase name="a"><failure type="p.E"/><rerunFailure type="p.F"/></testcase>`), []string{"failed p.T#a [p.E]"}},
	{"a retry that passes", suite(fails("a", "a"), passes("b"), passes("a")), []string{"flaky p.T#a [p.E]", "passed p.T#b"}},
	{"a retry after failed set-up", suite(fails("a()", "setUp"), passes("a()")), []string{"flaky p.T#a() [p.E]"}},
	{"retries that fail", suite(fails("adds up", "a"), fails("adds up", "a")), []string{"failed p.T#adds up [p.E]"}},
	{"retries of a display name", suite(fails("adds up", "a"), fails("adds up", "a"), passes("adds up")), []string{"flaky p.T#adds up [p.E]"}},
	{"twins, one failing", suite(fails("[1] x", "a"), passes("[1] x")), []string{"failed p.T#[1] x [p.E]", "passed p.T#[1] x"}},
	{"twins, both failing", suite(fails("[1] x", "a"), fails("[1] x", "b")), []string{"failed p.T#[1] x [p.E]", "failed p.T#[1] x [p.E]"}},
	{"twins named by one word", suite(fails("works", "a"), passes("works")), []string{"failed p.T#works [p.E]", "passed p.T#works"}},
	{"twins of a pass", suite(passes("a()"), fails("a()", "a"), passes("a()")), []string{"passed p.T#a()", "failed p.T#a() [p.E]", "passed p.T#a()"}},
	{"a pass is not retried", suite(passes("a"), fails("a", "a")), []string{"passed p.T#a", "failed p.T#a [p.E]"}},
	{"Surefire repeats no retry", `<testsuite name="p.T" xsi:noNamespaceSchemaLocation="surefire-test-report.xsd">` + fails("a", "a") + passes("a") + `</testsuite>`, []string{"failed p.T#a [p.E]", "passed p.T#a"}},
	{"TestNG's retries under Surefire", `<testsuite name="p.T" xsi:noNamespaceSchemaLocation="surefire-test-report.xsd">
		<testcase name="a"><skipped message="1"/></testcase><testcase name="a"><skipped message="2"/></testcase><testcase name="a"/>
		<testcase name="b"><skipped message="3"/></testcase><testcase name="b"><error/></testcase>
		<testcase name="c"><skipped message="off"/></testcase><testcase name="d"/></testsuite>`,
		[]string{"flaky p.T#a [|2]", "failed p.T#b []", "skipped p.T#c", "passed p.T#d"}},
	{"TestNG's rows", suite(fails("a", "a(T.java:1)\n\tat org.testng.TestRunner.run"), passes("a")), []string{"failed p.T#a [p.E]", "passed p.T#a"}},

	{"TestNG's results", `<testng-results><suite><test><class name="p.T">
		<test-method name="up" is-config="true" status="PASS"/>
		<test-method name="down" is-config="true" status="FAIL"/>
		<test-method name="a" status="PASS"><params><param><value>1</value></param></params></test-method>
		<test-method name="a" status="SKIP" retried="true"><params><param><value>2</value></param></params><exception class="p.E"><message>m</message></exception></test-method>
		<test-method name="a" status="PASS"><params><param><value>2</value></param></params></test-method>
		<test-method name="b" status="FAIL"><exception class="p.E"><full-stacktrace>p.E: m</full-stacktrace></exception><reporter-output><line>o</line></reporter-output></test-method>
		<test-method name="c" status="SKIP"/></class></test></suite></testng-results>`,
		[]string{"failed p.T#down []", "passed p.T#a", "flaky p.T#a [p.E|m]", "failed p.T#b [p.E|m|o]", "skipped p.T#c"}},
	{"Open Test Reporting's events", `<e:events xmlns:e="https://schemas.opentest4j.org/reporting/events/0.2.0">
		<e:started id="1" name="T"><metadata><j:legacyReportingName>p.T</j:legacyReportingName><j:type>CONTAINER</j:type></metadata><sources><j:classSource className="p.T"/></sources></e:started>
		<e:started id="2" parentId="1" name="adds up"><metadata><j:legacyReportingName>a()</j:legacyReportingName><j:type>TEST</j:type></metadata></e:started>
		<e:started id="3" parentId="1" name="b"/>
		<e:reported id="2"><attachments><output source="stdout">o</output></attachments></e:reported>
		<e:finished id="3"><result status="ABORTED"><j:throwable type="p.A"/></result></e:finished>
		<e:finished id="2"><result status="FAILED"><j:throwable type="p.E">p.E: m</j:throwable></result></e:finished>
		<e:finished id="1"><result status="FAILED"><j:throwable type="p.F"/></result></e:finished></e:events>`,
		[]string{"skipped p.T#b", "failed p.T#a() [p.E|m|o]", "failed p.T# [p.F]"}},
	{"Open Test Reporting's tree", `<h:execution xmlns:h="https://schemas.opentest4j.org/reporting/hierarchy/0.2.0"><h:root name="T"><result status="FAILED"/>
		<h:child name="a"><sources><j:methodSource className="p.T"/></sources><result status="ERRORED"><reason>m</reason></result></h:child>
		<h:child name="b"><result status="SUCCESSFUL"/></h:child></h:root></h:execution>`,
		[]string{"failed p.T#a [|m]", "passed T#b"}},
}

func TestForms(t *testing.T) {
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) {
			report := mustParse(t, form.xml)
			check(t, summary(report.Tests), form.want)
			check(t, report.Warnings, []string(nil))
		})
	}
}

// A watcher can see a report at any length.
func TestEveryPrefixKeepsOnlyWholeTests(t *testing.T) {
	xml := `<?xml version="1.0"?><!-- c -->` + suite(passes("é&amp;"), fails("b", "b"), `<testcase name="c"><system-out><![CDATA[x]]></system-out><error/></testcase>`)
	all := summary(mustParse(t, xml).Tests)
	for n := range len(xml) {
		report := mustParse(t, xml[:n])
		whole := strings.Count(xml[:n], `;"/>`) + strings.Count(xml[:n], "</testcase>")
		check(t, summary(report.Tests), append([]string(nil), all[:whole]...))
		if warning := strings.Join(report.Warnings, "\n"); !report.Incomplete || !strings.Contains(warning, "cut off") && !strings.Contains(warning, "empty") {
			t.Errorf("%q: incomplete: %t, warnings: %q", xml[:n], report.Incomplete, warning)
		}
	}
}

func TestSpellingsReadAlike(t *testing.T) {
	for _, c := range []struct {
		declared, word string
		encoding       encoding.Encoding
	}{
		{"UTF-8", "größe😀", unicode.UTF8BOM},
		{"ISO-8859-1", "größe😀", unicode.UTF8BOM},
		{"UTF-16", "größe😀", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{"UTF-8", "größe😀", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
		{"UTF-16LE", "größe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{"UTF-16", "größe", unicode.UTF8},
		{"UTF-32", "größe", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)},
		{"ISO-8859-1", "größe", charmap.ISO8859_1},
		{"ISO8859_2", "żółć", charmap.ISO8859_2},
		{"Cp1251", "тест", charmap.Windows1251},
		{"IBM850", "größe", charmap.CodePage850},
		{"IBM1047", "größe", charmap.CodePage1047},
		{"UTF-8", "größe€", charmap.Windows1252},
		{"Shift_JIS", "表示", japanese.ShiftJIS},
	} {
		t.Run(fmt.Sprint(c.declared, " as ", c.encoding), func(t *testing.T) {
			body := suite(fails(c.word, c.word))
			data, err := c.encoding.NewEncoder().String(`<?xml version="1.0" encoding="` + c.declared + `"?>` + strings.ReplaceAll(body, "\n", "\r\n"))
			if err != nil {
				t.Fatal(err)
			}
			got, err := parse(iotest.OneByteReader(strings.NewReader(data)), "r.xml", newPool())
			if err != nil {
				t.Fatal(err)
			}
			check(t, got.Tests, mustParse(t, body).Tests)
			check(t, got.Warnings, []string(nil))
		})
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"1.5": 1500, "1,024.12": 1024120, "0,160": 160, "1.024,12": 1024120, "1\u00a0024,12": 1024120,
		"2": 2000, "1.0E-3": 1, "": 0, "NaN": 0, "-1": 0, "1e99": 0,
	} {
		check(t, mustParse(t, suite(`<testcase time="`+text+`"/>`)).Tests[0].Duration, want*time.Millisecond)
	}
}

func TestProblemsNameTheFileAndTheCause(t *testing.T) {
	var started strings.Builder
	for id := range maxRunning + 1 {
		fmt.Fprintf(&started, `<started id="%d"/>`, id)
	}
	for _, c := range []struct {
		xml, want          string
		refused, notReport bool
	}{
		{xml: " \n", want: "is empty"},
		{xml: suite(passes("a"), "<testcase></error>"), want: "line 2 (<testcase> is not closed)"},
		{xml: suite(strings.Repeat("\n", 100_000) + "<testcase name=a/>"), want: "line 100001 (an attribute has no quoted value)"},
		{xml: `<?xml version="1.0" encoding="Klingon"?><testsuite/>`, want: `"Klingon" is not known`},
		{xml: "<project/>", want: "<project>", refused: true, notReport: true},
		{xml: "<events/>", want: "<events>", refused: true, notReport: true},
		{xml: `<events xmlns="opentest4j.org">` + started.String(), want: "running at once", refused: true},
		{xml: "Tests run: 1", want: "not XML", refused: true, notReport: true},
		{xml: strings.Repeat("<testsuite>", maxDepth+1), want: "nested more than 200 deep", refused: true},
		{xml: "<testsuite" + strings.Repeat(` a=""`, maxAttributes+1) + "/>", want: "more than 200 attributes", refused: true},
		{xml: suite("<" + strings.Repeat("a", maxNameBytes+1)), want: "name longer than", refused: true},
	} {
		report, err := parse(strings.NewReader(c.xml), "r.xml", newPool())
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(report.Warnings, "\n")
		}
		if !strings.HasPrefix(got, "r.xml: ") || !strings.Contains(got, c.want) || (err != nil) != c.refused || errors.Is(err, ErrNotReport) != c.notReport {
			t.Errorf("%.40q gave %q (error: %t), want %q", c.xml, got, err != nil, c.want)
		}
	}
}

func TestBudgets(t *testing.T) {
	long := suite(fails("a", "a"+strings.Repeat("(T.java:1)\n\tat p.T.a", 100)), passes("b"))
	read := func(kept, tests int) *parser {
		p, root, err := begin(strings.NewReader(long), "r.xml", newPool())
		if err != nil {
			t.Fatal(err)
		}
		p.kept, p.tests = kept, tests
		p.junit(root)
		return p
	}
	check(t, len(read(0, 0).report.Tests[0].Failure.Chain[0].Frames), 101)
	check(t, len(read(clipFramesAfterBytes, 0).report.Tests[0].Failure.Chain[0].Frames), clippedFrames)
	check(t, fmt.Sprint(read(maxKeptBytes, 0).err), "more than 256 MB of names and stack traces")
	check(t, fmt.Sprint(read(0, maxTests-1).err), "more than 1000000 tests")
}

func TestReadErrorIsNotTakenForTheEnd(t *testing.T) {
	failure := errors.New("input/output error")
	_, err := parse(io.MultiReader(strings.NewReader("<testsuite>"), iotest.ErrReader(failure)), "r.xml", newPool())
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func TestEntitiesAndPropertiesStayOut(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(secret, []byte("hunter2"), 0o600); err != nil {
		t.Fatal(err)
	}
	report := mustParse(t, `<!DOCTYPE testsuite [<!ENTITY a "hunter2"><!ENTITY b SYSTEM "file://`+secret+`"> <!ENTITY % c "x"> %c; ]>`+
		suite(`<properties><property name="key" value="hunter2">hunter2</property></properties>`,
			`<testcase name="&a;"><properties><property value="hunter2"/></properties><error>&b;</error></testcase>`))
	check(t, summary(report.Tests), []string{"failed p.T#&a; [|&b;]"})
	if all := fmt.Sprint(report, report.Tests[0].Failure); strings.Contains(all, "hunter2") || !strings.Contains(all, "declares XML entities") {
		t.Error(all)
	}
}

func TestLongTextsKeepTheirEnds(t *testing.T) {
	long := "first" + strings.Repeat("語", maxTraceBytes/2) + "last"
	f := mustParse(t, suite(`<testcase><error message="`+long+`">p.E: `+long+"\n\tat p.T.a(T.java:7)</error><system-out>"+long+"</system-out></testcase>")).Tests[0].Failure
	for _, text := range []string{f.Message, f.Output} {
		if rest := strings.ReplaceAll(text, "語", ""); len(text) > maxTextBytes+len(elision) || !utf8.ValidString(text) || rest != "first"+elision+"last" {
			t.Errorf("kept %d bytes: %.80q", len(text), rest)
		}
	}
	check(t, f.Chain[0].Frames, []testrun.Frame{{Class: "p.T", Method: "a", File: "T.java", Line: 7}})
}

func FuzzParse(f *testing.F) {
	for _, form := range forms {
		f.Add([]byte(form.xml))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		report, err := parse(strings.NewReader(string(data)), "r.xml", newPool())
		slow, slowErr := parse(iotest.OneByteReader(strings.NewReader(string(data))), "r.xml", newPool())
		if fmt.Sprint(slowErr) != fmt.Sprint(err) || !reflect.DeepEqual(slow, report) {
			t.Fatalf("read at once: %+v, %v\nbyte by byte: %+v, %v", report, err, slow, slowErr)
		}
		if err != nil {
			return
		}
		for _, test := range report.Tests {
			if (test.Failure != nil) != (test.Status == testrun.Failed || test.Status == testrun.Flaky) || test.Duration < 0 {
				t.Errorf("%+v", test)
			}
			if text := fmt.Sprint(test.Class, test.Name, test.Failure); !utf8.ValidString(text) {
				t.Errorf("not UTF-8: %q", text)
			}
		}
	})
}
