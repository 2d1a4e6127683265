package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/irsift/irsift/compiler"
)

const filterPrefix = "filter:"

// Target is a compiler under test. It serves any number of goroutines.
type Target struct {
	spec     string
	tool     string // embeddedTool, "opt", "llc", "lli" or "filter"
	options  Options
	embedded *compiler.Compiler
	base     string // of an embedded target: its name without the passes
	command  Command
	args     []string // of an opt, llc or lli, as the user gave them
	mixed    bool     // it has variants
	profile  Profile
	gpu      *gpu // for a target whose assembly can be run
	record   *record
}

// record is shared by a target and its variants.
type record struct {
	toolTime, judged, failed, batches atomic.Int64
	slowBatches                       atomic.Int64
	hasHung                           atomic.Bool
	options                           trials
}

// NewTarget sets up a target, and tries it on a trivial module. A missing tool,
// or an option that it refuses, is an error here and never a finding later.
func NewTarget(ctx context.Context, spec string, options Options) (*Target, error) {
	t := &Target{options: options, record: new(record)}
	err := t.configure(strings.TrimSpace(spec))
	if err == nil {
		err = t.probe(ctx)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Target) configure(spec string) (err error) {
	if spec, t.mixed = strings.CutPrefix(spec, mixPrefix); t.mixed && (strings.HasPrefix(spec, embeddedTool) || strings.HasPrefix(spec, filterPrefix)) {
		return errors.New("only an opt, llc or lli command can be a mix")
	}
	t.spec = spec
	if strings.HasPrefix(spec, embeddedTool) {
		return t.configureEmbedded()
	}
	args := []string{"bash", "-o", "pipefail", "-c", strings.TrimPrefix(spec, filterPrefix)}
	if t.tool = "filter"; !strings.HasPrefix(spec, filterPrefix) {
		if args, err = SplitCommand(spec); err != nil {
			return err
		}
		if len(args) == 0 || !slices.Contains(stockTools, baseTool(args[0])) {
			return fmt.Errorf("there is no target %q; give one that starts with %q, an opt, llc or lli command, or filter:COMMAND", spec, embeddedTool+":")
		}
		t.tool = baseTool(args[0])
	} else if t.options.Untrusted {
		return fmt.Errorf("the file asks to run %q; read the command, and add --trust to run it", spec)
	}
	if t.command, err = NewCommand(args, t.options); err == nil && t.tool != "filter" {
		t.setArgs(t.command.Args)
	}
	return err
}

var (
	outputOption     = regexp.MustCompile(`^(--?(S|disable-output|o=.*|filetype=.*)|-|\{\})$`)
	plainInstCombine = regexp.MustCompile(`([=,(]|^)instcombine([,)]|$)`)
)

// setArgs builds the command that is run from the one that the user typed.
func (t *Target) setArgs(args []string) {
	t.args = nil
	for i := 0; i < len(args); i++ {
		if args[i] == "-o" {
			i++
		} else if !outputOption.MatchString(args[i]) {
			t.args = append(t.args, args[i])
		}
	}
	t.spec, t.command.Args = JoinCommand(t.args), slices.Clone(t.args)
	if t.tool == "lli" {
		return
	}
	if t.tool == "llc" {
		t.gpu = gpuOf(t.args, t.profile.Dialect)
		if triple := llcOptions(t.args)["mtriple"]; isComputeTriple(triple) && !stopsEarly(t.args) {
			t.profile.Compute, t.profile.HLSL, t.profile.Triple = true, true, triple
		}
		if !slices.ContainsFunc(t.args, func(arg string) bool { return strings.Contains(arg, "verify-machineinstrs") }) {
			t.command.Args = append(t.command.Args, "-verify-machineinstrs")
		}
		return
	}
	t.command.Args = append(t.command.Args, "-S")
	// From LLVM 18 a plain instcombine aborts unless one round is enough.
	for i, arg := range t.command.Args {
		for t.profile.Dialect >= 18 && plainInstCombine.MatchString(arg) {
			arg = plainInstCombine.ReplaceAllString(arg, "${1}instcombine<no-verify-fixpoint>$2")
			t.command.Args[i] = arg
		}
	}
}

// Args returns the words of an opt, llc or lli target, and otherwise nil.
func (t *Target) Args() []string { return slices.Clone(t.args) }

// WithArgs returns such a target with other options, untried.
func (t *Target) WithArgs(args []string) *Target {
	variant := *t
	variant.mixed = false
	variant.setArgs(args)
	return &variant
}

// WithTimeout returns the target with another limit on one run of its tool.
func (t *Target) WithTimeout(timeout time.Duration) *Target {
	variant := *t
	variant.command.Timeout = timeout
	return &variant
}

// Timeout returns how long one run of the tool may take.
func (t *Target) Timeout() time.Duration { return cmp.Or(t.command.Timeout, DefaultTimeout) }

// String returns the target as --target takes it.
func (t *Target) String() string {
	if t.mixed {
		return mixPrefix + t.spec
	}
	return t.spec
}

// Faults returns the faults that are on in the target.
func (t *Target) Faults() []string {
	if t.embedded == nil {
		return nil
	}
	return t.options.Faults
}

// Compares reports whether the target's output is executed, or only its failures count.
func (t *Target) Compares() bool { return t.tool != "llc" || t.gpu != nil || t.profile.Compute }

// ToolTime returns the CPU time that the target's processes have used.
func (t *Target) ToolTime() time.Duration { return time.Duration(t.record.toolTime.Load()) }
