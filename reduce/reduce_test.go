package reduce

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
)

func parse(t testing.TB, src string) *oracle.Case {
	t.Helper()
	c, err := (&oracle.File{Source: text.Source{Name: "in", Text: src}}).Case()
	if err != nil {
		t.Fatalf("%v\n%s", err, src)
	}
	return c
}

// grep fails while each word is there, and checks what the search promises.
func grep(t *testing.T, words ...string) Test {
	var seen sync.Map
	return TestFunc(func(_ context.Context, c Candidate) (bool, error) {
		if _, again := seen.LoadOrStore(string(c.Text), true); again {
			t.Errorf("tested twice:\n%s", c.Text)
		}
		_, err := (&oracle.File{Source: text.Source{Name: "candidate", Text: string(c.Text)}}).Case()
		return !slices.ContainsFunc(words, func(word string) bool { return !bytes.Contains(c.Text, []byte(word)) }), err
	})
}

func TestResults(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/results.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		before, after, _ := strings.Cut(string(file.Data), "=>\n")
		result, err := Case(t.Context(), parse(t, before), grep(t, strings.Split(file.Name, " & ")...), Options{strict: true})
		if err != nil || string(result.Best.Text) != after {
			t.Errorf("%s gives %v\n%s", file.Name, err, result.Best.Text)
		}
	}
}

// A test that answers by a hash leads the reductions through all kinds of states.
func TestEveryConstructCanBeReduced(t *testing.T) {
	paths, _ := filepath.Glob("../compiler/ir/text/testdata/*.ll")
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for salt := range uint32(12) {
			valid := grep(t)
			test := TestFunc(func(ctx context.Context, c Candidate) (bool, error) {
				_, err := valid.Fails(ctx, c)
				return crc32.Update(salt, crc32.IEEETable, c.Text)%(2+salt) == 0, err
			})
			if _, err := Case(t.Context(), parse(t, string(src)), test, Options{Thorough: true, strict: true}); err != nil {
				t.Fatalf("%s: %v", path, err)
			}
		}
	}
}

func haystack(functions, instrs int, needles ...int) string {
	var src strings.Builder
	for f := range functions {
		fmt.Fprintf(&src, "define i32 @f%d(i32 %%v0) {\n", f)
		for i := range instrs {
			op := "add"
			if n := slices.Index(needles, f*instrs+i); n >= 0 {
				op = []string{"mul", "shl", "xor"}[n]
			}
			fmt.Fprintf(&src, "  %%v%d = %s i32 %%v%d, %%v0\n", i+1, op, i)
		}
		fmt.Fprintf(&src, "  ret i32 %%v%d\n}\n", instrs)
	}
	return src.String()
}

func TestRunsGrowWithTheLogarithm(t *testing.T) {
	result, err := Case(t.Context(), parse(t, haystack(256, 64, 9000)), grep(t, "mul"), Options{})
	if size := result.Best.Size(); err != nil || size.Instructions != 2 || result.Runs > 40 {
		t.Errorf("%+v in %d runs: %v", size, result.Runs, err)
	}
}

func TestSameJobsGiveSameResult(t *testing.T) {
	for _, jobs := range []int{1, 2, 5} {
		var texts []string
		for range 3 {
			result, err := Case(t.Context(), parse(t, haystack(4, 30, 3, 50, 55)), grep(t, "mul", "shl", "xor"), Options{Jobs: jobs})
			if err != nil || result.Best.Size().Instructions != 5 {
				t.Fatalf("%v\n%s", err, result.Best.Text)
			}
			texts = append(texts, string(result.Best.Text))
		}
		if len(slices.Compact(texts)) != 1 {
			t.Errorf("with %d jobs: %q", jobs, texts)
		}
	}
}

func TestFlakyTestIsNoticed(t *testing.T) {
	runs := 0
	test := TestFunc(func(_ context.Context, c Candidate) (bool, error) {
		runs++
		return runs%2 == 0 && bytes.Contains(c.Text, []byte("mul")), nil
	})
	result, err := Case(t.Context(), parse(t, haystack(8, 20, 77)), test, Options{recheck: true})
	if err != nil || !result.Flaky || result.Best.Size().Instructions != 2 {
		t.Errorf("flaky %v: %v\n%s", result.Flaky, err, result.Best.Text)
	}
}

func TestCancellingKeepsTheBest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := parse(t, haystack(8, 20, 0))
	result, err := Case(ctx, c, grep(t, "mul"), Options{Progress: func(p Progress) error {
		if p.Improved {
			cancel()
		}
		return nil
	}})
	if n := result.Best.Size().Instructions; !errors.Is(err, context.Canceled) || n != c.Module.NumInstrs()/2 {
		t.Errorf("%d instructions: %v", n, err)
	}
}

func TestFewest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := rapid.SliceOfDistinct(rapid.Int(), rapid.ID).Draw(t, "list")
		needed := slices.DeleteFunc(slices.Clone(list), func(n int) bool { return n%5 != 0 })
		got, _ := fewest(list, func(kept []int) (bool, error) {
			return !slices.ContainsFunc(needed, func(n int) bool { return !slices.Contains(kept, n) }), nil
		})
		if !slices.Equal(got, needed) {
			t.Fatalf("got %v, want %v", got, needed)
		}
	})
}

const runLines = `; RUN: not --crash llc -mtriple=x86_64 < %s -o /dev/null 2>&1 | FileCheck %s
;RUN: opt %s -passes='function(sroa)' \
; RUN:   -S -o %t && FileCheck %s < %t
; RUN: rm -f %t
; RUN: opt $(touch x) %s
`

func TestRunLines(t *testing.T) {
	want := [][]string{{"llc", "-mtriple=x86_64"}, {"opt", "-passes=function(sroa)", "-S"}}
	if got := runCommands(runLines); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q", got)
	}
}

func FuzzRunLines(f *testing.F) {
	f.Add(runLines)
	f.Fuzz(func(t *testing.T, src string) {
		for _, args := range runCommands(src) {
			if len(args) == 0 || slices.Contains(args, "%s") {
				t.Fatalf("got %q", args)
			}
		}
	})
}
