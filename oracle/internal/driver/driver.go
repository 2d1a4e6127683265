// Package driver runs compilers. Each kind has a file here, and a row in [kinds].
//
// A driver only compiles. What machine it compiles for is package platform's business,
// and running what comes out is package runner's. What only some drivers can do is in
// the small interfaces after [Driver].
package driver

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"time"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/signal"
)

// Driver is one compiler with its options. Once probed, it does not change, and
// serves any number of goroutines.
type Driver interface {
	// String returns it as --target takes it.
	String() string
	Traits() Traits
	// Probe tries the compiler on a trivial module, and so completes the traits.
	Probe(ctx context.Context) error
	// Version returns "" if the compiler has none.
	Version(ctx context.Context) string
	// Compile returns a [*Failure] if the compiler failed or declined, and another error
	// if nothing can be said of it.
	Compile(ctx context.Context, job Job) (*Output, error)
	// Like returns the same compiler with the passes and options of another target, or nil.
	Like(spec string) Driver
}

// Process is a driver whose compiler is another program.
type Process interface {
	// Command returns what compiles a module on stdin.
	Command() Command
	// Check returns an error if the program no longer does what it did for [Driver.Probe].
	Check(ctx context.Context) error
}

// Tunable is a driver with a command line of LLVM's options.
type Tunable interface {
	Driver
	// Args returns the program and its options, without what the driver adds or replaces.
	Args() []string
	WithArgs(args []string) Tunable
	// RandomOptions returns words for whatever its own options leave open.
	RandomOptions(ctx context.Context, random *rand.Rand) []string
	// Accepts reports whether the tool takes its options without a word of complaint.
	Accepts(ctx context.Context) bool
}

// Pipelined is a driver with a plain list of passes.
type Pipelined interface {
	Passes() []string
	WithPasses(passes []string) (Driver, error)
}

// Staged is a driver that can be stopped between passes.
type Staged interface {
	Stages(ctx context.Context, job Job) Stages
}

// Stages are the passes that run on a module.
type Stages struct {
	Passes []Stage
	// UpTo returns a driver that runs only the first n.
	UpTo func(n int) Driver
	// HasRequired says that there are more, which cannot be left out.
	HasRequired bool
}

// Stage is one run of a pass, on a function, a loop or the module.
type Stage struct{ Name, Unit string }

// Job is a module to compile.
type Job struct {
	Module  *ir.Module
	Timeout time.Duration
	// Log asks for an account of the passes that run, if the compiler can give one.
	Log bool
	// ForRun says that the output serves only to run programs, so a compiler need make nothing else.
	ForRun bool
	// Recording, if not nil, watches one of LLVM's tools as it compiles.
	Recording *signal.Recording
	// Judge, if not nil, judges the module's case with another driver.
	Judge func(Driver)
}

// Traits say what a driver is like.
type Traits struct {
	// Tool names the compiler in signatures.
	Tool    string
	Profile Profile
	Faults  []string
	// Batches says that to compile many programs as one module is possible, and saves time.
	Batches bool
	// CompilesAlone says that it compiles a module without running it, and CompilesAllIR
	// that it is meant to take all of the language.
	CompilesAlone, CompilesAllIR bool
	// Verifies says that it refuses its own output if that is invalid, and VerifiesLast
	// that it looks only after the last pass.
	Verifies, VerifiesLast bool
	// GlobalISel says that it uses that instruction selector, whose bugs are not the other's.
	GlobalISel bool
	// CPU, if not empty, is the backend for whose processors it writes the code that is run.
	CPU string
	// Backend is CPU, or else that of the machine on which it runs what it compiles.
	Backend string
	// NotRun, if not empty, says why its output is not run, and what would make it run.
	NotRun string
	// Warning, if not empty, says why it will test less than its user may think.
	Warning string
}

// Profile says how programs must be written. It has the fields of oracle.Profile.
type Profile struct {
	Dialect             ir.Dialect
	Triple              string
	Layout              *ir.Layout
	GPU                 int
	Kernels, Shaders    bool
	Compute, HLSL       bool
	Arch                string
	Basic, Scalable     bool
	Hosted, BFloat, X87 bool
	CPU, VAArg          bool
	Dot                 bool
}

// irProfile is where the profile of a compiler from IR to IR starts: no backend limits it.
var irProfile = Profile{Dialect: ir.NewestDialect, Hosted: true, BFloat: true, X87: true}

// Config is what all drivers are set up with.
type Config struct {
	Faults []string
	// Untrusted refuses a compiler that can run anything.
	Untrusted bool
	// Command, if not nil, finds a program and checks that it may run.
	Command func(args []string) (Command, error)
	// CPU, if not nil, counts the nanoseconds that processes use.
	CPU *atomic.Int64
}

func (c Config) command(args []string) (command Command, err error) {
	command.Args = args
	if c.Command != nil {
		command, err = c.Command(args)
	}
	command.CPU = c.CPU
	return command, err
}

// kinds lists the drivers whose targets start with a fixed word. Any other target is
// the command of one of the [tools].
var kinds = []struct {
	prefix string
	new    func(spec string, config Config) (Driver, error)
}{
	{embeddedTool, newEmbedded},
	{filterPrefix, newFilter},
}

// New reads a target, and runs nothing.
func New(spec string, config Config) (Driver, error) {
	for _, kind := range kinds {
		if strings.HasPrefix(spec, kind.prefix) {
			return kind.new(spec, config)
		}
	}
	args, err := Split(spec)
	if err != nil {
		return nil, err
	}
	if len(args) == 0 || tools[ToolOf(args[0])] == nil {
		return nil, fmt.Errorf("there is no target %q; give one that starts with %q, an opt, llc or lli command, or filter:COMMAND", spec, embeddedTool+":")
	}
	name := ToolOf(args[0])
	command, err := config.command(args)
	if err != nil {
		return nil, err
	}
	return tool{name: name, command: command, installed: installed{dialect: ir.NewestDialect}}.with(command.Args), nil
}
