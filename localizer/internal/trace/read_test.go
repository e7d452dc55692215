package trace

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// record encodes numbers, texts and raw bytes as docs/tracer.md says.
func record(kind byte, fields ...any) []byte {
	var body []byte
	for _, field := range fields {
		switch field := field.(type) {
		case int:
			body = binary.AppendUvarint(body, uint64(field))
		case string:
			body = append(binary.AppendUvarint(body, uint64(len(field))), field...)
		case byte:
			body = append(body, field)
		}
	}
	return append(binary.LittleEndian.AppendUint32([]byte{kind}, uint32(len(body))), body...)
}

// sample has every kind of record: a class with two tests, of which the second triggers nothing but
// uses the class that the first initialized.
var sample = slices.Concat([]byte(header),
	record(methodRecord, 1, "app.Steps", "a", "()V", "Steps.java", "file:/p/my%20classes/", 3, 12, 10, 11, 1, 2, "app.Table"),
	record(methodRecord, 2, "app.Steps", "init", "()V", "Steps.java", "jar:file:/p/x.jar!/", 1, 20, 0),
	record(openRecord, 1, setUpScope, 0, "app.T", "", "T", "app.T", 0),
	record(openRecord, 2, testScope, 1, "app.T", "one", "one()", "one()", 1, 1),
	record(openRecord, 3, initializerScope, 2, "app.Table", "", "", "", 0),
	record(runsRecord, 1, 3, 1, 2, byte(1)),
	record(runsRecord, 1, 2, 1, 1, byte(0b011)),
	record(detailRecord, 2, 1, 1, 1, 5, 5, 1, 2, 1, 1, "7", "8", "", 6),
	record(stacksRecord, 1, 2, 20, 0, 1, 1),
	record(closeRecord, 2, int(Failed)),
	record(flipRecord, 2, 1, 10, 2, 1),
	record(launchRecord, "/jdk", "/p", 1, "-ea", 1, "/p/classes", 0),
	record(valuesRecord, 2, 1, "app.Steps", 10, 3, 3, 1, "n", "7", 0),
	record(branchesRecord, 2, 40, 1, "app/Steps.a()V0", 1, 10, 2),
	record(warningRecord, "Left out", "app.X"),
	record(openRecord, 4, testScope, 1, "app.T", "two", "two()", "two()", 1, 1),
	record(runsRecord, 1, 4, 1, 1, byte(0b100)),
	record(closeRecord, 4, int(Passed)),
	record(closeRecord, 1, int(Passed)),
)

// readBytes reads a file for each JVM.
func readBytes(t testing.TB, files ...[]byte) *Set {
	t.Helper()
	r := newReader()
	for _, data := range files {
		if err := r.read(t.Context(), "1.trace", bytes.NewReader(data), int64(len(data))); err != nil {
			t.Fatal(err)
		}
	}
	set, err := r.set(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestRead(t *testing.T) {
	const one, two = "T.one failed: a init(init)\n", "T.two passed: a init(init)\n"
	secondTest := bytes.Index(sample, record(openRecord, 4, testScope, 1, "app.T", "two", "two()", "two()", 1, 1))
	closed := slices.Concat(sample[:secondTest], record(closeRecord, 1, int(Passed)))
	tests := []struct {
		name             string
		data             []byte
		summary, warning string
	}{
		{"whole", sample, one + two, "Left out: app.X."},
		{"version 1", slices.Concat([]byte(header1), bytes.Replace(sample[len(header):], record(stacksRecord, 1, 2, 20, 0, 1, 1), nil, 1)), one + two, "Left out: app.X."},
		{"cut off", sample[:len(sample)-10], one + "T.two unfinished: a init(init)\n", "1.trace is cut off"},
		{"unknown method", slices.Concat(closed, record(runsRecord, 0, 1, 9, byte(1))), one, "1.trace is damaged at byte"},
		{"unknown record", slices.Concat(closed, record('?')), one, "1.trace is damaged at byte"},
		{"other version", []byte(magic + "9\n"), "", "another version"},
		{"other file", []byte("<xml>"), "", "1.trace is not a trace file"},
		{"empty", nil, "", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			set, err := Read(t.Context(), filepath.Dir(write(t, filepath.Join(t.TempDir(), "1.trace"), test.data)))
			if err != nil {
				t.Fatal(err)
			}
			warnings := strings.Join(set.Warnings, "\n")
			if summary(set) != test.summary || !strings.Contains(warnings, test.warning) || test.warning == "" && warnings != "" {
				t.Errorf("got %q with warnings %q", summary(set), warnings)
			}
		})
	}
	if _, err := Read(t.Context(), filepath.Join(t.TempDir(), "missing")); err == nil {
		t.Error("a missing folder is no error")
	}
}

func TestUntracedOfVersion1(t *testing.T) {
	set := readBytes(t, slices.Concat([]byte(header1),
		record(warningRecord, "Methods were not traced, because probes would make them too large for the JVM", "app.Big.run"),
		record(warningRecord, "Classes were not traced, because their class loader hides the tracer", "app.A$1"),
		record(warningRecord, "Tests may lack traces", "JUNIT4_CLASS")))
	if want := []string{"app.A$1", "app.Big"}; !slices.Equal(set.Untraced, want) {
		t.Errorf("want %q, got %q", want, set.Untraced)
	}
}

func TestReadJoinsJVMs(t *testing.T) {
	set := readBytes(t, sample, sample)
	first, second := set.Traces[0].Runs, set.Traces[2].Runs
	if first[0].Method != second[0].Method || len(set.All) != 2 || !slices.Equal(set.All[0].Lines, []int32{10, 11, 12}) {
		t.Errorf("methods are not shared: %+v", set.All)
	}
	if !slices.Equal(first[0].Lines, []int32{10, 12}) || first[0].Method.Origin != filepath.FromSlash("/p/my classes") ||
		first[1].Method.Origin != filepath.FromSlash("/p/x.jar") {
		t.Errorf("got %v of %+v and %+v", first[0].Lines, first[0].Method, first[1].Method)
	}
	if failed := set.Traces[2]; failed.Launch.ClassPath[0] != "/p/classes" || failed.Values[0].Before[0].Value != "7" ||
		failed.Steps != 40 || !slices.Equal(failed.Branches, []Branch{{"app/Steps.a()V0", second[0].Method, 10, 2}}) {
		t.Errorf("what trials need is lost: %+v", failed)
	}
}

func FuzzRead(f *testing.F) {
	for end := len(header); end < len(sample); end += 7 {
		f.Add(sample[:end], "one")
	}
	f.Add(sample, "two()[1] x")
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		set := readBytes(t, data)
		for _, trace := range set.Traces {
			for i, run := range trace.Runs {
				if !slices.IsSorted(run.Lines) || i > 0 && compareMethods(trace.Runs[i-1].Method, run.Method) >= 0 {
					t.Errorf("out of order: %+v", trace.Runs)
				}
			}
		}
		mustMatch(t, set, []testrun.Test{{Class: "app.T", Name: name, Status: testrun.Failed}, {Class: "T", Name: name, Run: &testrun.Run{Module: "/a/b"}}})
	})
}
