package text

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/verify"
)

func fixtures(tb testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.ll")
	texts := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		texts[path] = string(data)
	}
	if len(texts) == 0 {
		tb.Fatal("no fixtures")
	}
	return texts
}

func reprint(t *testing.T, src string) string {
	t.Helper()
	source, err := Read("in.ll", strings.NewReader(src))
	if err != nil {
		t.Fatal(err)
	}
	m, err := source.Parse()
	if err != nil {
		t.Fatal(err)
	}
	if err := verify.Module(m); err != nil {
		t.Fatal(err)
	}
	return Print(m)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for path, src := range fixtures(t) {
		want := reprint(t, src)
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(src)
		for name, variant := range map[string]string{
			"reprinted": want, "CRLF": strings.ReplaceAll(src, "\n", "\r\n"), "BOM": "\ufeff" + src,
			"no final newline": strings.TrimSpace(src), "UTF-16": utf16,
		} {
			if diff := cmp.Diff(want, reprint(t, variant)); diff != "" {
				t.Errorf("%s, %s:\n%s", path, name, diff)
			}
		}
	}
}

func TestSpelling(t *testing.T) {
	for src, want := range map[string]string{
		"@g = global i8 255":                                   "@g = global i8 -1",
		"@g = global i16 s0x0FF":                               "@g = global i16 -1",
		"@g = global float 0x3FF8000000000000":                 "@g = global float 1.500000e+00",
		"@g = global half -0.0":                                "@g = global half 0xH8000",
		"@g = global double 0.1":                               "@g = global double 1.000000e-01",
		`@"plain" = global i8addrspace(1)* null`:               "@plain = global i8 addrspace(1)* null",
		"@5 = global i8* null\n@g = global ptr @5":             "@0 = global ptr null\n@g = global ptr @0",
		"declare future_cc void @f(i8 future(3)) tomorrow":     "declare future_cc void @f(i8 future(3)) #0\n\nattributes #0 = { tomorrow }",
		"!0 = !DIFuture(novel: DW_NEW | 4, next: !0, n: i8 1)": "!0 = !DIFuture(novel: DW_NEW | 4, next: !0, n: i8 1)",
	} {
		if got := strings.TrimSpace(reprint(t, src)); got != want {
			t.Errorf("%s\nprints as\n%s\nnot\n%s", src, got, want)
		}
	}
}

// chain repeats a line that has its number as %[1]d, and the next as %[2]d.
func chain(line string, n int) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, line+"\n", i, i+1)
	}
	return all.String()
}

func TestWriteIsPrintInPieces(t *testing.T) {
	src := chain("@g%d = global i32 %d", 5000) + "\n" + chain("!%d = !{!%d}", 9000)
	m, err := Source{"f", src}.Parse()
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	if err := Write(&written, m); err != nil || written.String() != src || Print(m) != src {
		t.Errorf("%d bytes became %d written and %d printed: %v", len(src), written.Len(), len(Print(m)), err)
	}
	r, w := io.Pipe()
	r.Close()
	if err := Write(w, m); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestAStreamIsReadWhole(t *testing.T) {
	const lines = 1 << 20
	source, err := Read("f", io.MultiReader(strings.NewReader(strings.Repeat(";\r\n", lines))))
	if err != nil || source.Text != strings.Repeat(";\n", lines) {
		t.Errorf("read %d bytes: %v", len(source.Text), err)
	}
}

func TestTooLargeAFileIsNotRead(t *testing.T) {
	if _, err := Read("f", io.NewSectionReader(nil, 0, MaxBytes+1)); err == nil || err.Error() != "f is larger than the limit of 1024 MiB" {
		t.Errorf("got %v", err)
	}
}

func TestErrors(t *testing.T) {
	for src, want := range map[string]string{
		"@g = global i8 1\n@g = global i8 2":                                          "f:2:1: @g is defined twice\n@g = global i8 2\n^",
		"@g = global float 0.1":                                                       "f:1:19: 0.1 is not exactly a value of type float",
		"@g = global [2 x i8] [i8 1]":                                                 "f:1:22: [2 x i8] has 2 members, not 1",
		"@g = global %t zeroinitializer":                                              "f:1:13: the type %t is not defined",
		"@g = global [1 x i8] c\"a":                                                   "f:1:23: the string never ends",
		"declare void @f()\nnonsense":                                                 "f:2:1: expected a function",
		"define i8 @f() {\n ret i8 %x\n}":                                             "f:2:9: %x is not defined",
		"define i8 @f(i1 %x) {\n ret i8 %x\n}":                                        "f:2:9: %x has type i1, not i8",
		"define void @f() {\n %1 = alloca i8\n}":                                      "f:3:1: expected an instruction",
		"define void @f(i8) {\n %0 = alloca i8\n ret void }":                          "f:2:2: the next unnamed value or block must be %2 or higher",
		"target datalayout = \"q\"":                                                   "f:1:21: bad specifier",
		"\x1b[2J":                                                                     "f:1:1: unexpected character \"\\x1b\"\n [2J",
		"@g = global " + strings.Repeat("[1 x ", MaxDepth+1):                          "nested deeper than the limit",
		"@g = global i8" + strings.Repeat("*", MaxDepth+1):                            "nested deeper than the limit",
		"!0 = " + strings.Repeat("!{", MaxDepth+1):                                    "nested deeper than the limit",
		chain("%%t%d = type { %%t%d }", MaxDepth+1) + "%t2001 = type {}":              "nested deeper than the limit",
		"%t0 = type {}\n" + chain("%%t%[2]d = type { [1 x %%t%[1]d] }", MaxDepth):     "nested deeper than the limit",
		"%t0 = type i8\n" + chain("%%t%[2]d = type [1 x { %%t%[1]d, %%t%[1]d }]", 60): "stands for more than the limit",
		"@g = global <65537 x i1> undef":                                              "f:1:13: the vector is larger than the limit of 65536 lanes and 2 MiB",
		"@g = global <3 x i8388608> undef":                                            "the vector is larger than the limit",
		"!1 = !{}\n!0 = !{}\n!1 = !{}":                                                "f:3:1: !1 is defined twice",
	} {
		if _, err := (Source{"f", src}).Parse(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %.200v, not %q", src, err, want)
		}
	}
}

func TestEveryFloatSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := rapid.SampledFrom([]*ir.Type{ir.Half, ir.BFloat, ir.Float, ir.Double, ir.X86FP80, ir.FP128}).Draw(t, "type")
		c := ir.ConstBits(typ, rapid.Uint64().Draw(t, "bits")<<rapid.IntRange(0, 63).Draw(t, "shift"))
		literal := string(appendFloat(nil, c))
		if back := parseFloat(typ, literal); back == nil || !ir.Same(back, c) {
			t.Fatalf("%s %#x prints as %s, which reads as %v", typ, c.Uint(), literal, back)
		}
	})
}

// FuzzParse also covers the verifier, which must take whatever the parser does.
func FuzzParse(f *testing.F) {
	for _, src := range fixtures(f) {
		f.Add(src)
		for part := range strings.SplitSeq(src, "\n\n") {
			f.Add(part)
		}
	}
	f.Fuzz(func(t *testing.T, src string) {
		m, err := Source{"in", src}.Parse()
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.Line == 0 {
				t.Fatalf("the error has no position: %v", err)
			}
			return
		}
		printed := Print(m)
		if verify.Module(m) != nil {
			return
		}
		again, err := Source{"printed", printed}.Parse()
		if err != nil {
			t.Fatalf("%v\n%s", err, printed)
		}
		if diff := cmp.Diff(printed, Print(again)); diff != "" {
			t.Fatal(diff)
		}
	})
}
