package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/fuzz"
	"github.com/irsift/irsift/oracle"
)

// These tests hold what irsift assumes about LLVM against LLVM.

func pipe(t *testing.T, input string, lines ...string) string {
	t.Helper()
	for _, line := range lines {
		args := strings.Fields(line)
		var stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
		output, err := cmd.Output()
		if err != nil || strings.Contains(stderr.String(), "invalid debug info") {
			t.Fatalf("%s: %v\n%s\n%.5000s", line, err, &stderr, input)
		}
		input = string(output)
	}
	return input
}

func parse(t *testing.T, src string) *oracle.Case {
	t.Helper()
	c, err := (&oracle.File{Source: text.Source{Name: "in", Text: src}}).Case()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

var predecessors = regexp.MustCompile(` +; preds = .*`)

func sameToLLVM(t *testing.T, release, src string) {
	t.Helper()
	canonical := func(src string) string {
		return predecessors.ReplaceAllString(pipe(t, src, "llvm-as-"+release, "llvm-dis-"+release), "")
	}
	if diff := cmp.Diff(canonical(src), canonical(string(parse(t, src).Text()))); diff != "" {
		t.Error(diff)
	}
}

func TestLLVMReadsWhatWePrintAsWhatWeRead(t *testing.T) {
	need(t, "llvm-as-14", "llvm-as-22")
	for _, release := range []string{"14", "22"} {
		paths, _ := filepath.Glob("../../compiler/ir/text/testdata/*-" + release + ".ll")
		if len(paths) == 0 {
			t.Fatal("no fixtures")
		}
		for _, path := range paths {
			sameToLLVM(t, release, read(t, path))
		}
	}
}

func TestLLVMRefusesWhatWeRefuse(t *testing.T) {
	need(t, "llvm-as-22")
	for _, file := range txtar.Parse([]byte(read(t, "../../compiler/ir/verify/testdata/invalid.txtar"))).Files {
		cmd := exec.CommandContext(t.Context(), "llvm-as-22", "-disable-output")
		if cmd.Stdin = bytes.NewReader(file.Data); cmd.Run() == nil {
			t.Errorf("LLVM accepts %q", file.Name)
		}
	}
}

func TestCProgramRunsAsItDoesNatively(t *testing.T) {
	need(t, "clang-22", "lli-22")
	for _, level := range []string{"-O0", "-O2 -g", "-O3 -fPIC"} {
		src := pipe(t, read(t, "testdata/program.c"), "clang-22 -xc - -S -emit-llvm -o - "+level)
		sameToLLVM(t, "22", src)
		var got oracle.Execution
		for got = range parse(t, src).Run(oracle.RunOptions{Strict: true}) {
		}
		if diff := cmp.Diff(pipe(t, src, "lli-22"), string(got.Stdout)); diff != "" || !got.Finished {
			t.Errorf("%s: %s\n%s", level, got.Result, diff)
		}
	}
}

func TestLayoutsAgree(t *testing.T) {
	need(t, "opt-22")
	types := []string{
		"i1", "i20", "i64", "i65", "i200", "half", "x86_fp80", "fp128", "ptr", "ptr addrspace(3)", "<3 x i1>", "<3 x i16>",
		"<17 x float>", "<3 x ptr>", "{ i8, i64, i8 }", "<{ i8, i32 }>", "[3 x { double, i8 }]", "{}",
	}
	for _, layout := range []string{"", "e-i64:64-i128:128-f80:128", "E-p:16:8-p3:32:32-i32:8-f64:32-v48:16-a:16"} {
		src := fmt.Sprintf("target datalayout = %q\n", layout)
		for i, typ := range types {
			src += fmt.Sprintf("@t%d = global %s undef\n@n%[1]d = global i64 ptrtoint (ptr getelementptr ({ i8, %[2]s }, ptr null, i32 1, i32 1) to i64)\n", i, typ)
		}
		m := parse(t, pipe(t, src, "opt-22 -S -passes=globalopt")).Module
		for i, typ := range types {
			pair := ir.StructType([]*ir.Type{ir.I8, m.Global(fmt.Sprint("t", i)).ValueType()}, false)
			if got, want := m.Layout().Size(pair)+m.Layout().Offset(pair, 1), m.Global(fmt.Sprint("n", i)).Init().Uint(); got != want {
				t.Errorf("%s under %q: got %d, want %d", typ, layout, got, want)
			}
		}
	}
}

// harness calls a generated function on small numbers and patterned memory, and
// prints that memory.
func harness(c *oracle.Case) string {
	f := c.Module.Func(c.Entry)
	var args []string
	at := 8192 // the results come last, and each other buffer is before the one before
	for i, param := range f.Params() {
		if t := param.Type(); t.IsPointer() {
			args, at = append(args, fmt.Sprintf("ptr getelementptr (i8, ptr @memory, i64 %d)", at)), at-1280
		} else {
			args = append(args, text.Constant(ir.Splat(t, ir.ConstBits(t.Scalar(), (c.Seed+uint64(i))%7))))
		}
	}
	return text.Print(c.Module) + fmt.Sprintf(`
@memory = global [10240 x i8] c"%s", align 16
declare i32 @putchar(i32)
define i32 @main() {
entry:
  call %s @%s(%s)
  br label %%loop
loop:
  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%p = getelementptr i8, ptr @memory, i32 %%i
  %%b = load i8, ptr %%p
  %%c = zext i8 %%b to i32
  call i32 @putchar(i32 %%c)
  %%next = add i32 %%i, 1
  %%more = icmp ult i32 %%next, 10240
  br i1 %%more, label %%loop, label %%done
done:
  ret i32 0
}`, strings.Repeat(`\01\02\00\40\03\00\10\3C`, 1280), f.Result(), f.Name(), strings.Join(args, ", "))
}

// brokenOnX86 matches what LLVM 22 gets wrong for some processors; see docs/bugs.md.
var brokenOnX86 = regexp.MustCompile(`@llvm\.(canonicalize|ldexp|minimumnum|maximumnum)\.`)

func TestGeneratedProgramsRunAsTheyDoNatively(t *testing.T) {
	need(t, "lli-22")
	target, err := oracle.NewTarget(t.Context(), "lli-22", oracle.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const programs = 150
	compared := 0
	for seed := range uint64(programs) {
		src := harness(fuzz.Generate(fuzz.GenerateOptions{Target: target, Seed: seed}))
		c := parse(t, src)
		if c.WellDefined() != nil || brokenOnX86.MatchString(src) {
			continue
		}
		for e := range c.Run(oracle.RunOptions{}) {
			if compared++; string(e.Stdout) != pipe(t, src, "lli-22 -O0") {
				t.Errorf("seed %d differs", seed)
			}
		}
	}
	if compared < programs/3 { // the others store poison or a NaN
		t.Errorf("only %d were compared", compared)
	}
}
