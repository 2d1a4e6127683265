package oracle

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
)

// File is a user's file, as text.
type File struct {
	text.Source
	bitcode   bool
	quoted    bool
	assembler string // the llvm-as for its text
	choice    sync.Once
	choiceErr error
}

// bitcodeTimeout allows for the largest file.
const bitcodeTimeout = 10 * time.Minute

// ReadFile reads a file, or stdin for "-". Bitcode goes through the tools' llvm-dis,
// and Markdown gives the IR of its fenced block.
func ReadFile(ctx context.Context, path string, tools Tools) (*File, error) {
	in, name := os.Stdin, "<stdin>"
	if path != "-" {
		var err error
		if in, err = os.Open(path); err != nil {
			return nil, err
		}
		defer in.Close()
		name = path
	}
	buffered := bufio.NewReaderSize(in, 64<<10)
	if magic, _ := buffered.Peek(4); string(magic) == "BC\xc0\xde" || string(magic) == "\xde\xc0\x17\x0b" {
		return disassemble(ctx, name, buffered, tools)
	}
	var r io.Reader = buffered
	if info, err := in.Stat(); err == nil && info.Mode().IsRegular() {
		r = sizedReader{buffered, info.Size()}
	}
	source, err := text.Read(name, r)
	if err != nil {
		return nil, err
	}
	code, err := unquote(source)
	return &File{Source: text.Source{Name: name, Text: cmp.Or(code, source.Text)}, quoted: code != ""}, err
}

// IsQuoted reports whether the text is only a part of the file, which is Markdown.
func (f *File) IsQuoted() bool { return f.quoted }

// IsMIR reports whether the file is machine IR, which [File.Case] does not read.
func (f *File) IsMIR() bool { return isMIR(f.Text) }

var mirBody = regexp.MustCompile(`(?m)^\s*body: +\|`)

func isMIR(text string) bool { return strings.Contains(text, "body:") && mirBody.MatchString(text) }

type sizedReader struct {
	io.Reader
	size int64
}

func (r sizedReader) Size() int64 { return r.size }

// disassemble tries the oldest release first, as later ones read what it writes.
func disassemble(ctx context.Context, name string, r io.Reader, tools Tools) (*File, error) {
	bitcode, err := io.ReadAll(io.LimitReader(r, text.MaxBytes))
	if err != nil {
		return nil, err
	}
	_, err = tools.Find("llvm-dis")
	for _, tool := range tools.FindAll("llvm-dis") {
		var output []byte
		if output, err = (Command{Args: []string{tool}, Timeout: bitcodeTimeout}).Output(ctx, bitcode); err == nil {
			at := strings.LastIndex(tool, "llvm-dis")
			source, err := text.Read(name, bytes.NewReader(output))
			return &File{Source: source, bitcode: true, assembler: tool[:at] + "llvm-as" + tool[at+len("llvm-dis"):]}, err
		}
	}
	return nil, fmt.Errorf("%s is bitcode, which takes llvm-dis to read: %w", name, err)
}

// IsBitcode reports whether the file was bitcode.
func (f *File) IsBitcode() bool { return f.bitcode }

// Assemble turns text into bitcode: with the release that read the file, or else
// with the first that reads its text.
func (f *File) Assemble(ctx context.Context, module []byte, tools Tools) ([]byte, error) {
	assemble := func(tool string, module []byte) ([]byte, error) {
		return Command{Args: []string{tool, "-o", "-"}, Timeout: bitcodeTimeout}.Output(ctx, module)
	}
	f.choice.Do(func() {
		if f.IsBitcode() {
			return
		}
		_, f.choiceErr = tools.Find("llvm-as")
		for _, f.assembler = range tools.FindAll("llvm-as") {
			if _, f.choiceErr = assemble(f.assembler, []byte(f.Text)); f.choiceErr == nil {
				break
			}
		}
	})
	if f.choiceErr != nil {
		return nil, fmt.Errorf("writing bitcode takes an llvm-as that reads %s: %w", f.Name, f.choiceErr)
	}
	return assemble(f.assembler, module)
}

// impostors are what people give in place of IR, by how their lines start.
var impostors = []struct {
	pattern *regexp.Regexp
	what    string
}{
	{regexp.MustCompile(`(?m)^(--- \||body: +\|)`), "MIR, which only reduce takes"},
	{regexp.MustCompile(`(?m)^\s*((builtin\.)?module( @\w+| attributes .*)? \{|(llvm|func)\.func |func @|"builtin\.module")`), "MLIR; convert it with mlir-translate --mlir-to-llvmir"},
	{regexp.MustCompile(`(?m)^(PLEASE submit a bug report|Stack dump:|LLVM ERROR: )`), "a crash log; give the IR that the compiler crashed on"},
	{regexp.MustCompile(`(?m)^(#\s*(include|define|pragma|\d+ ")|(int|void|static|typedef|struct|template|extern) .*[;{]$)`), "C or C++ source; compile it with clang -S -emit-llvm"},
	{regexp.MustCompile(`(?m)^\s+\.(text|globl|section|file)\b`), "assembly"},
	{regexp.MustCompile(`\A(\x7fELF|!<arch>)`), "an object file"},
}

// Parse reads the file's case, without verifying it. Its error is a [*text.Error].
func (f *File) Parse() (*Case, error) {
	c, err := ParseCase(f.Source)
	if err == nil {
		return c, nil
	}
	const sniffed = 1 << 20
	for _, impostor := range impostors {
		if at := impostor.pattern.FindStringIndex(f.Text[:min(len(f.Text), sniffed)]); at != nil {
			return nil, f.ErrorAt(ir.Pos(at[0]+1), "this is not LLVM IR but "+impostor.what)
		}
	}
	return nil, err
}

// Case reads and verifies the file's case. Its error is a [*text.Error].
func (f *File) Case() (*Case, error) {
	c, err := f.Parse()
	if err != nil {
		return nil, err
	}
	if broken, ok := errors.AsType[*verify.Error](verify.Module(c.Module)); ok {
		return nil, f.ErrorAt(broken.Pos, broken.Cause)
	}
	return c, nil
}
