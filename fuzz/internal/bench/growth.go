package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// A shape writes a module of n parts. Its @main runs them all, and the one in the
// middle holds the only xor, which is what a reduction must keep.
type shape struct {
	name  string
	write func(w *strings.Builder, n int)
}

func operation(i, n int) string {
	if i == n/2 {
		return "xor"
	}
	return "add"
}

var shapes = []shape{
	{"functions", func(w *strings.Builder, n int) {
		for i := range n {
			fmt.Fprintf(w, "define i32 @f%d(i32 %%x) {\n  %%y = %s i32 %%x, %[1]d\n  ret i32 %%y\n}\n", i, operation(i, n))
		}
		w.WriteString("define i32 @main() {\n  %v0 = add i32 1, 2\n")
		for i := range n {
			fmt.Fprintf(w, "  %%v%d = call i32 @f%d(i32 %%v%[2]d)\n", i+1, i)
		}
		w.WriteString("  ret i32 0\n}\n")
	}},
	{"block size", func(w *strings.Builder, n int) {
		w.WriteString("define i32 @main() {\n  %v0 = add i32 1, 2\n")
		for i := range n {
			fmt.Fprintf(w, "  %%p%d = alloca i32\n  store i32 %%v%[1]d, ptr %%p%[1]d\n  %%l%[1]d = load i32, ptr %%p%[1]d\n", i)
			fmt.Fprintf(w, "  %%v%d = %s i32 %%l%d, %%v%d\n", i+1, operation(i, n), i, i/2)
		}
		w.WriteString("  ret i32 0\n}\n")
	}},
	{"blocks", func(w *strings.Builder, n int) {
		w.WriteString("define i32 @main() {\nentry:\n  %v0 = add i32 1, 2\n  br label %b0\n")
		for i := range n {
			fmt.Fprintf(w, "b%d:\n  %%v%d = %s i32 %%v%[1]d, 1\n  %%c%[1]d = icmp eq i32 %%v%[2]d, 0\n", i, i+1, operation(i, n))
			fmt.Fprintf(w, "  br i1 %%c%d, label %%exit, label %%b%d\n", i, i+1)
		}
		fmt.Fprintf(w, "b%d:\n  br label %%exit\nexit:\n  %%r = phi i32 [ 0, %%b%[1]d ]", n)
		for i := range n {
			fmt.Fprintf(w, ", [ %%v%d, %%b%[1]d ]", i)
		}
		w.WriteString("\n  ret i32 %r\n}\n")
	}},
	{"metadata", func(w *strings.Builder, n int) {
		w.WriteString("define i32 @main() !dbg !3 {\n  %v0 = add i32 1, 2\n")
		for i := range n {
			fmt.Fprintf(w, "  %%v%d = %s i32 %%v%d, 1, !dbg !%d\n", i+1, operation(i, n), i, 2*i+6)
		}
		w.WriteString(`  ret i32 0
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "main", unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
`)
		for i := range n {
			fmt.Fprintf(w, "!%d = distinct !DILexicalBlock(scope: !%d, file: !1)\n", 2*i+5, 2*i+3)
			fmt.Fprintf(w, "!%d = !DILocation(line: %d, scope: !%d, inlinedAt: !%d)\n", 2*i+6, i, 2*i+5, 2*i+4)
		}
	}},
}

// parts makes each shape about half a megabyte, as a large source file is.
const parts = 5000

// growth has no peer: it compares each command with itself on a tenth of the size.
// Ten times the time is linear, and a hundred quadratic.
func (b *bench) growth(ctx context.Context) (figures []figure, err error) {
	for _, s := range shapes {
		var usual, large strings.Builder
		s.write(&usual, parts)
		s.write(&large, 10*parts)
		if err := errors.Join(b.write("usual.ll", []byte(usual.String())), b.write("large.ll", []byte(large.String()))); err != nil {
			return figures, err
		}
		for _, args := range [][]string{
			{"fmt"}, {"verify"}, {"run"}, {"reduce", "--test=grep", "--test-arg=-q", "--test-arg= = xor ", "-o", "reduced.ll"},
		} {
			on := func(file string) process {
				return process{args: append([]string{b.irsift, args[0], file}, args[1:]...), discard: true}
			}
			both, err := b.quickest(ctx, on("large.ll"), on("usual.ll"))
			if err != nil {
				return figures, err
			}
			figures = append(figures, figure{
				what: args[0] + " on 10x the " + s.name, value: both[0].seconds / both[1].seconds, must: 20, aim: 10,
				detail: fmt.Sprintf("%.2f s and %.0f MB, against %.2f s and %.0f MB", both[0].seconds, both[0].memory, both[1].seconds, both[1].memory),
			})
		}
	}
	return figures, nil
}
