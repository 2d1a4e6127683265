package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/driver"
)

// Target is a compiler under test. It serves any number of goroutines.
//
// It is a front over three independent choices, each a package under internal: how to
// compile (driver), for what machine (platform), and how to run the result (runner).
type Target struct {
	driver  driver.Driver
	traits  driver.Traits
	timeout time.Duration // of one run; zero for the default
	mixed   bool          // its options vary from batch to batch
	refused bool          // it is a mix whose tool took none of the options drawn, and so may run no pass at all
	shared  *shared
	// watch, if not nil, sees what batches reach. baseline, if not nil, must get right what is reported.
	watch    *watch
	baseline driver.Driver
}

// shared is what a target and all its variants have in common.
type shared struct {
	userTimeout time.Duration
	toolCPU     atomic.Int64
	batches     batchHistory
	accepted    acceptedOptions
}

// NewTarget sets up a target, and tries it on a trivial module. A missing tool,
// or an option that it refuses, is an error here and never a finding later.
func NewTarget(ctx context.Context, spec string, options Options) (*Target, error) {
	t := &Target{timeout: options.Timeout, shared: &shared{userTimeout: options.Timeout}}
	spec, t.mixed = strings.CutPrefix(strings.TrimSpace(spec), mixPrefix)
	d, err := driver.New(spec, driver.Config{
		Faults: options.Faults, Untrusted: options.Untrusted, CPU: &t.shared.toolCPU,
		Command: func(args []string) (driver.Command, error) {
			command, err := NewCommand(args, options)
			return command.runnable(), err
		},
	})
	if err != nil {
		return nil, err
	}
	if _, tunable := d.(driver.Tunable); t.mixed && !tunable {
		return nil, errors.New("only an opt, llc or lli command can be a mix")
	}
	if err := d.Probe(ctx); err != nil {
		return nil, err
	}
	t.driver, t.traits = d, d.Traits()
	return t, nil
}

// with returns a variant of the target.
func (t *Target) with(d driver.Driver) *Target {
	return &Target{driver: d, traits: t.traitsOf(d), timeout: t.timeout, shared: t.shared, watch: t.watch, baseline: t.baseline}
}

// variantOf returns the target with the passes and options that a reduction has
// left in a case's header.
func (t *Target) variantOf(c *Case) *Target {
	if c.Target == t.driver.String() {
		return t
	}
	if like := t.driver.Like(c.Target); like != nil {
		return t.with(like)
	}
	return t
}

func (t *Target) job(m *ir.Module) driver.Job { return driver.Job{Module: m, Timeout: t.timeout} }

// String returns the target as --target takes it.
func (t *Target) String() string {
	if t.mixed {
		return mixPrefix + t.driver.String()
	}
	return t.driver.String()
}

// Version returns the compiler's version, such as "LLVM 22.1.0", or "" if it has none.
func (t *Target) Version(ctx context.Context) string { return t.driver.Version(ctx) }

// Faults returns the faults that are on in the target.
func (t *Target) Faults() []string { return t.traits.Faults }

// Args returns the words of an opt, llc or lli target, and otherwise nil.
func (t *Target) Args() []string {
	if d, ok := t.driver.(driver.Tunable); ok {
		return d.Args()
	}
	return nil
}

// WithArgs returns such a target with other options, untried.
func (t *Target) WithArgs(args []string) *Target {
	if d, ok := t.driver.(driver.Tunable); ok && len(args) > 0 {
		return t.with(d.WithArgs(args))
	}
	return t
}

// Passes returns the optimiser's pipeline of an embedded target, and otherwise nil.
func (t *Target) Passes() []string {
	if d, ok := t.driver.(driver.Pipelined); ok {
		return d.Passes()
	}
	return nil
}

// WithPasses returns an embedded target with some of its [Target.Passes].
func (t *Target) WithPasses(passes []string) (*Target, error) {
	d, ok := t.driver.(driver.Pipelined)
	if !ok {
		return nil, fmt.Errorf("%s has no list of passes", t)
	}
	variant, err := d.WithPasses(passes)
	if err != nil {
		return nil, err
	}
	return t.with(variant), nil
}

// WithTimeout returns the target with another limit on one run of its tool.
func (t *Target) WithTimeout(timeout time.Duration) *Target {
	variant := *t
	variant.timeout = timeout
	return &variant
}

// Timeout returns how long one run of the tool may take.
func (t *Target) Timeout() time.Duration { return cmp.Or(t.timeout, DefaultTimeout) }

// ToolTime returns the CPU time that the target's processes have used.
func (t *Target) ToolTime() time.Duration { return time.Duration(t.shared.toolCPU.Load()) }

// CommandLine returns the words of the command that compiles one of the target's
// cases from stdin, or nil for the embedded compiler.
func (t *Target) CommandLine(c *Case) []string {
	if d, ok := t.variantOf(c).driver.(driver.Process); ok {
		return append([]string(nil), d.Command().Args...)
	}
	return nil
}

// Check tries the compiler on the trivial module that it took in [NewTarget]. With an
// error it has stopped working, as when it is deleted or half rebuilt, and its failures show no bug.
func (t *Target) Check(ctx context.Context) error {
	if d, ok := t.driver.(driver.Process); ok {
		return d.Check(ctx)
	}
	return nil
}
