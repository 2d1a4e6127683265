package guest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/plain"
)

// Example is a call that goes wrong, to be shown with no irsift.
type Example struct {
	// Module is the text that has the thunk, and Thunk that one's name.
	Module, Thunk string
	Call          Call
	// Where names the byte at Offset in the record. Of that, the bits of Mask must be as in Want.
	// The offset is negative for a witness.
	Where      string
	Offset     int
	Want, Mask byte
	// Printed is what a call that prints must.
	Printed string
}

// Program is one file that needs only llc, a linker and an emulator.
type Program struct {
	Text string
	// Output is what it prints if it is compiled right. Shown is what it has been seen to do.
	Output, Shown string
	// Link makes "program" of "program.o", and Run runs that.
	Link, Run []string
}

const exampleMain = `
@irsift.frame = internal global [%[1]d x i8] c%[2]s, align 64
@irsift.line = internal global [%[3]d x i8] c%[4]s
@irsift.digits = internal constant [16 x i8] c"0123456789abcdef"

define internal void @irsift.digit(i8 %%n, i32 %%place) noinline {
  %%from = getelementptr [16 x i8], [16 x i8]* @irsift.digits, i32 0, i8 %%n
  %%digit = load i8, i8* %%from
  %%to = getelementptr [%[3]d x i8], [%[3]d x i8]* @irsift.line, i32 0, i32 %%place
  store i8 %%digit, i8* %%to
  ret void
}

define internal WORD @irsift.main() noinline {
  %%frame = bitcast [%[1]d x i8]* @irsift.frame to i8*
%[5]s  %%at = getelementptr i8, i8* %%frame, i32 %[6]d
  %%byte = load volatile i8, i8* %%at
  %%got = and i8 %%byte, %[7]d
  %%high = lshr i8 %%got, 4
  %%low = and i8 %%got, 15
  call void @irsift.digit(i8 %%high, i32 %[9]d)
  call void @irsift.digit(i8 %%low, i32 %[10]d)
  %%line = bitcast [%[3]d x i8]* @irsift.line to i8*
  call WORD @irsift.write(WORD 1, i8* %%line, WORD %[3]d)
  %%wrong = icmp ne i8 %%got, %[8]d
  %%status = zext i1 %%wrong to WORD
  ret WORD %%status
}
`

// Program returns one that has been seen to fail once compile has compiled it.
func (m *Machine) Program(ctx context.Context, e Example, compile Compiler) (Program, error) {
	frame, thunk := e.Call.Record, "@"+string(ir.AppendName(nil, e.Thunk))
	call := "  call void " + thunk + "(i8* %frame)\n"
	if e.Offset < 0 {
		frame, e.Offset = append(m.header(0, len(frame)), frame...), e.Offset+HeaderSize
		e.Want, e.Mask, call = frame[e.Offset], 0xff, strings.Replace(witnessedCall(), "%thunk", thunk, 1)
	}
	line := fmt.Sprintf("%s: wanted 0x%02x, got 0x%02[2]x\n", e.Where, e.Want&e.Mask)
	main := start + fmt.Sprintf(exampleMain, len(frame), quoted(string(frame)),
		len(line), quoted(line), call, e.Offset, int8(e.Mask), int8(e.Want&e.Mask), len(line)-3, len(line)-2)
	p := Program{Output: e.Printed + line, Link: append(m.linkerArgs(), programName+".o", "-o", programName), Run: append(m.emulatorArgs(e.Call.VScale), "./"+programName)}
	if m.IsWasm {
		p.Run = []string{"wazero", "run", programName}
	}
	exit, err := m.runExample(ctx, &p, e, main, compile)
	switch ending := m.ending(exit, executable{}); {
	case err != nil:
		return p, err
	case exit.Signal == "" && exit.Exceeded == "" && len(exit.Stderr) == 0 && string(exit.Stdout) != p.Output:
		p.Shown = fmt.Sprintf("prints %.200q", strings.TrimSpace(string(exit.Stdout)))
	case ending.Kind == Crashed || ending.Kind == Hung || exit.Signal == "SIGILL":
		p.Shown = ending.Why
	default:
		return p, errors.New("the miscompile does not show in a program of one file; the case alone shows it to irsift")
	}
	return p, nil
}

// runExample gives the program the routines that it needs, and those that it may once its compiler is mended.
func (m *Machine) runExample(ctx context.Context, p *Program, e Example, main string, compile Compiler) (exit child.Exit, err error) {
	dir, err := os.MkdirTemp("", "irsift-")
	if err != nil {
		return exit, err
	}
	defer os.RemoveAll(dir)
	path := executable{dir: dir}.path()
	write := func(names []string) string {
		routines, defined := m.library.module(names, nil)
		return withoutDeclarations(e.Module, defined) + m.spell(main+routines)
	}
	names, _ := m.linkWhole(ctx, path, calledIn(main), write, m.Compile) // which may have the same bug
	if names, err = m.linkWhole(ctx, path, names, write, compile); err != nil {
		return exit, err
	}
	p.Text = write(names)
	return m.execute(ctx, path, e.Call.VScale, nil, leastTime)
}

// linkWhole adds to the names of routines until the linker asks for no more.
func (m *Machine) linkWhole(ctx context.Context, path string, names []string, write func(names []string) string, compile Compiler) ([]string, error) {
	for {
		object, err := compile(ctx, []byte(write(names)))
		if err == nil {
			err = os.WriteFile(path+".o", object, 0o600)
		}
		if err != nil {
			return names, err
		}
		missing, err := m.runLinker(ctx, path, []string{path + ".o"})
		if err != nil || missing == nil {
			return names, err
		}
		if slices.Contains(names, missing[0]) {
			return names, errors.New("the program needs " + plain.Line(missing[0]))
		}
		names = append(names, missing...)
	}
}

// withoutDeclarations makes room in a module's text for some definitions.
func withoutDeclarations(module string, names []string) string {
	var kept strings.Builder
	for line := range strings.Lines(module) {
		if called := calledIn(line); !strings.HasPrefix(line, "declare ") || len(called) == 0 || !slices.Contains(names, called[0]) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// quoted returns a string of IR that [Target.spell] leaves as it is.
func quoted(s string) string {
	return strings.NewReplacer("*", `\2A`, "W", `\57`, "G", `\47`).Replace(string(ir.AppendQuoted(nil, s)))
}
