package driver

import (
	"context"
	"fmt"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/platform"
)

const filterTool, filterPrefix = "filter", filterTool + ":"

// filter is a shell command that reads IR on stdin, and writes IR on stdout.
type filter struct {
	spec     string
	command  Command
	dialect  ir.Dialect
	baseline baseline
}

func newFilter(spec string, config Config) (Driver, error) {
	if config.Untrusted {
		return nil, fmt.Errorf("the file asks to run %q; read the command, and add --trust to run it", spec)
	}
	command, err := config.command([]string{"bash", "-o", "pipefail", "-c", strings.TrimPrefix(spec, filterPrefix)})
	return &filter{spec: spec, command: command}, err
}

func (f *filter) String() string                  { return f.spec }
func (f *filter) Command() Command                { return f.command }
func (f *filter) Version(context.Context) string  { return "" }
func (f *filter) Like(string) Driver              { return nil }
func (f *filter) Check(ctx context.Context) error { return f.baseline.check(ctx, f.command) }

func (f *filter) Traits() Traits {
	traits := Traits{Tool: filterTool, Profile: irProfile, Batches: true, CompilesAlone: true}
	traits.Profile.Dialect, traits.Profile.Layout = f.dialect, platform.UsualLayout
	return traits
}

// samples are programs that no earlier dialect reads, the newest first.
var samples = []struct {
	dialect ir.Dialect
	body    string
}{
	{22, "%p = alloca i8\n%r = ptrtoaddr ptr %p to i64"},
	{20, "%r = icmp samesign ult i8 %x, 1"},
	{19, "%r = trunc nuw i8 %x to i1"},
	{18, "%r = or disjoint i8 %x, 1"},
	{15, "%p = alloca i8\nstore i8 %x, ptr %p"},
	{ir.OldestDialect, ""},
}

// Probe finds the newest dialect that the filter reads.
func (f *filter) Probe(ctx context.Context) (err error) {
	for _, sample := range samples {
		var output []byte
		f.dialect = sample.dialect
		f.baseline, output, err = newBaseline(ctx, f.command, fmt.Sprintf("define void @f(i8 %%x) {\n%s\nret void\n}\n", sample.body))
		if err != nil {
			continue
		}
		m, unread := readValidIR(filterTool, output)
		if unread == nil && m.Func("f") != nil {
			return nil
		}
		why := "its output lacks the function"
		if unread != nil {
			why = unread.Error()
		}
		err = fmt.Errorf("%s must read IR on stdin and write its functions as IR text on stdout; %s", f.spec, why)
	}
	return err
}

func (f *filter) Compile(ctx context.Context, job Job) (*Output, error) {
	exit, err := compile(ctx, filterTool, f.command.within(job.Timeout), text.Append(nil, job.Module))
	if err != nil {
		return nil, err
	}
	m, err := readValidIR(filterTool, exit.Stdout)
	return &Output{Code: IR, Module: m}, err
}
