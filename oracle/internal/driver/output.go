package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// Code is a kind of output, which decides what runs it.
type Code uint8

// The kinds of output.
const (
	Opaque Code = iota // assembly that nothing here runs
	IR
	Shader // IR for a DirectX compute shader, which may be DXIL
	GCN    // assembly for an emulated GPU
	JIT    // nothing yet: the compiler compiles a program as it runs it
	Object // a CPU's code, which is compiled again with the calls that are to be made
)

// Output is what a compiler made of a module.
type Output struct {
	Code     Code
	Module   *ir.Module // of IR and Shader
	Assembly string     // of Opaque and GCN, and of Object unless the job was only for a run
	// Listing, if not nil, stands in for Assembly once an object has been made.
	Listing func() string
	Log     string // the account of passes that the job asked for
	Profile Profile
	// NotRun says why Opaque code is not run, and what would make it run.
	NotRun string
	// Liberties are what the command allows the compiler of IR, beyond LangRef.
	Liberties interp.Liberties
	// DXIL, if not nil, is the text of a Shader that claims to be DXIL, and is not yet verified.
	DXIL *text.Source
	GPU  GPUCode
	CPU  CPUCode
	// Execute runs a JIT on a whole program. Its error is as that of [Driver.Compile],
	// and comes with how the process ended.
	Execute func(ctx context.Context, program []byte) (child.Exit, error)
	// Suspect, if not nil, guesses which stage made a function's code wrong, or break a rule.
	Suspect func(function, rule string) string
}

// GPUCode says what to expect of GCN code.
type GPUCode struct {
	platform.Emulation
	// Inexact lists the operations that the compiler is known not to lower exactly.
	Inexact []string
	// Retargets says that a function's attributes may choose another GPU, and ReadsUndef
	// that the code for undef may read a register which nothing has defined.
	Retargets, ReadsUndef bool
	// Leans says that it is meant to be right however approximate instructions round.
	Leans bool
}

// Failure is a compiler's own report that it did not compile, or a validator's on its output.
type Failure struct {
	crash.Failure
	// Backend, if not empty, keeps apart two backends that fail in the same words.
	Backend string
	// Suspect is a guess at the pass, if that is not known.
	Suspect  string
	Detail   string
	TimedOut bool
}

func (f *Failure) Error() string { return f.Message }

// Invalid returns the failure of output that breaks a rule.
func Invalid(rule, message, detail string) *Failure {
	return &Failure{Failure: crash.Failure{Kind: crash.Invalid, Message: message, Key: rule}, Detail: detail}
}

// readIR blames no tool for text that we cannot parse.
func readIR(tool string, stdout []byte) (*ir.Module, text.Source, error) {
	source := text.Source{Name: "the output", Text: string(stdout)}
	if len(bytes.TrimSpace(stdout)) == 0 {
		return nil, source, fmt.Errorf("%s wrote nothing", tool)
	}
	m, err := source.Parse()
	if err != nil {
		return nil, source, errors.New("cannot read " + err.Error()) // which is no error in a file of the user's
	}
	return m, source, nil
}

func verifyIR(m *ir.Module, source text.Source) error {
	broken, ok := errors.AsType[*verify.Error](verify.Module(m))
	if !ok {
		return nil
	}
	return Invalid(broken.Rule, broken.Cause, source.ErrorAt(broken.Pos, broken.Cause).Error())
}

func readValidIR(tool string, stdout []byte) (*ir.Module, error) {
	m, source, err := readIR(tool, stdout)
	if err != nil {
		return nil, err
	}
	return m, verifyIR(m, source)
}

// AssemblyOrListing returns the code as text, or "".
func (o *Output) AssemblyOrListing() string {
	if o.Listing != nil {
		return o.Listing()
	}
	return o.Assembly
}
