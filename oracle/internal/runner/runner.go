// Package runner runs what a compiler has made, beside the interpreter's run of its source.
//
// Each kind of code has a file here, and a row in [runners]. A runner says which functions
// it can call, and what one call showed; [Result] does the counting for all of them.
package runner

import (
	"context"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/driver"
)

// Runner runs one output, which may hold many programs. It serves one goroutine.
type Runner interface {
	// Load gets ready for the cases, which make up the module that was compiled. Its error is
	// as that of [driver.Driver.Compile], and stands for them all.
	Load(ctx context.Context, compiled *ir.Module, cases []*Case) error
	// Validate checks the code for a source without running it. Its error is a [*driver.Failure],
	// or an [InternalError].
	Validate(source *ir.Module) error
	// Compare runs one of the loaded cases.
	Compare(ctx context.Context, c *Case) Result
}

var runners = map[driver.Code]func(*driver.Output) Runner{
	driver.Opaque: func(o *driver.Output) Runner { return none{reason: o.NotRun} },
	driver.IR:     newInterpreter,
	driver.Shader: newShaders,
	driver.GCN:    newEmulator,
	driver.JIT:    newHost,
	driver.Object: newCPU,
}

// For returns the runner of an output.
func For(o *driver.Output) Runner { return runners[o.Code](o) }

// InternalError is a panic of irsift's own.
type InternalError string

func (e InternalError) Error() string { return string(e) }

// Most runners have nothing to load, or nothing to validate.
type (
	noLoading    struct{}
	noValidation struct{}
)

func (noLoading) Load(context.Context, *ir.Module, []*Case) error { return nil }
func (noValidation) Validate(*ir.Module) error                    { return nil }

// none stands for the runner of code that has none.
type none struct {
	noLoading
	noValidation
	reason string
}

func (n none) Compare(context.Context, *Case) Result { return Result{NotRun: n.reason} }
