package oracle

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/gcn"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// output is what a target made of a module: IR, assembly, or neither.
type output struct {
	module   *ir.Module
	assembly string
	log      string                       // opt's account of its passes, if it was asked for one
	suspect  func(function string) string // of an embedded backend
}

// compile returns the zero output unless its verdict is a Pass, or the output is invalid DXIL.
func (t *Target) compile(ctx context.Context, m *ir.Module) (output, Verdict) {
	if t.embedded != nil {
		return t.compileEmbedded(m)
	}
	if t.tool == "lli" { // which compiles only what it runs
		return output{}, Verdict{Kind: Pass}
	}
	exit, err := t.command.run(ctx, text.Append(nil, m), true)
	if t.record.toolTime.Add(int64(exit.CPU)); err != nil {
		return output{}, inconclusive(err.Error())
	}
	v := t.judgeExit(exit)
	switch {
	case v.Kind != Pass:
		return output{}, v
	case t.profile.Compute:
		return t.readDXIL(exit.Stdout)
	case t.tool == "llc":
		return output{assembly: string(exit.Stdout)}, v
	}
	compiled, v := t.readOutput(exit.Stdout)
	if v.Kind == Invalid && t.tool == "opt" && !t.refusesOwn(ctx, exit.Stdout) { // its text may be newer than we are
		v = inconclusive("cannot read the output of " + v.Title)
	}
	return output{module: compiled, log: string(exit.Stderr)}, v
}

// refusal matches a fatal error with which LLVM says that it is not meant to do something.
var refusal = regexp.MustCompile(`(?i)LLVM ERROR: .*(unsupported|unimplemented|not (yet |currently )?(supported|implemented)|` +
	`(does not|doesn't|don't|do not) support|only support|could not be resolved|for scalable vectors is undefined|no libcall available)`)

// diagnostic matches an error that a tool reports and goes on from, in no fit state.
var diagnostic = regexp.MustCompile(`(?m)^(\S+: )?error: (?:\S+:\d+:\d+: )?(?:in function .*?\): )?(.*)`)

// sharedBackends names the backends that serve several architectures, by how those start.
var sharedBackends = map[string]string{
	"x86": "x86", "i386": "x86", "i686": "x86", "armv": "arm", "thumb": "arm", "riscv": "riscv", "mips": "mips", "powerpc": "powerpc", "wasm": "wasm",
}

func backendOf(arch string) string {
	for start, backend := range sharedBackends {
		if strings.HasPrefix(arch, start) {
			return backend
		}
	}
	return arch
}

func (t *Target) judgeExit(exit child.Exit) Verdict {
	v := judgeExit(t.tool, exit)
	if v.Kind == Crash && refusal.MatchString(v.Title) {
		v.Kind = Inconclusive
	} else if m := diagnostic.FindSubmatch(exit.Stderr); m != nil && t.tool == "llc" && v.Kind != Pass && v.Kind != Hang {
		v.Kind, v.Title = Inconclusive, oneLine("llc: error: "+string(m[2]))
	}
	if v.IsFinding() && t.tool == "llc" { // two backends that fail in the same words have two bugs
		v.Signature += " on " + backendOf(t.profile.Arch)
	}
	v.declined = v.Kind == Inconclusive
	return v
}

// refusesOwn reports whether opt cannot read what it wrote. Its parser checks some things that its verifier does not.
func (t *Target) refusesOwn(ctx context.Context, written []byte) bool {
	reader := t.command
	reader.Args = []string{reader.Args[0], "-disable-output"}
	exit, err := reader.run(ctx, written, false)
	t.record.toolTime.Add(int64(exit.CPU))
	return err == nil && exit.Status == 1 && strings.Contains(string(exit.Stderr), "error: ")
}

// readOutput blames no tool for text that we cannot parse.
func (t *Target) readOutput(stdout []byte) (*ir.Module, Verdict) {
	source := text.Source{Name: "the output", Text: string(stdout)}
	compiled, err := source.Parse()
	if err != nil {
		return nil, inconclusive("cannot read " + err.Error())
	}
	broken, ok := errors.AsType[*verify.Error](verify.Module(compiled))
	if !ok {
		return compiled, Verdict{Kind: Pass}
	}
	v := finding(Invalid, t.tool, "", broken.Cause, broken.Rule)
	v.Detail = source.ErrorAt(broken.Pos, broken.Cause).Error()
	return nil, v
}

// Compile returns the IR that the target makes of a module, with the verdict of
// all that needs no inputs. The IR is nil if there is none, as for assembly.
func (t *Target) Compile(ctx context.Context, m *ir.Module) (*ir.Module, Verdict) {
	o, v := t.validated(ctx, m)
	return o.module, v
}

// CompileToText is like [Target.Compile], but returns IR or the assembly for a GPU
// as text, even if a validator refuses it.
func (t *Target) CompileToText(ctx context.Context, m *ir.Module) ([]byte, Verdict) {
	o, v := t.validated(ctx, m)
	if o.module != nil {
		return text.Append(nil, o.module), v
	}
	return []byte(o.assembly), v
}

func (t *Target) validated(ctx context.Context, m *ir.Module) (output, Verdict) {
	o, v := t.compile(ctx, m)
	if o.assembly != "" && t.gpu != nil {
		v = o.nameSuspect(t.gpu.validate(m, gcn.Parse(o.assembly, t.gpu.arch)))
	}
	return o, v
}

// build compiles the module of some cases, and returns what judges each by the
// output. If that is nil, the verdict stands for them all.
func (t *Target) build(ctx context.Context, m *ir.Module, cases []*Case) (func(*Case) Verdict, Verdict) {
	if t.tool == "lli" {
		return t.buildOnHost(ctx, m, cases)
	}
	o, v := t.compile(ctx, m)
	if v.Kind != Pass {
		return nil, v
	}
	judge, reach := t.judgeOf(ctx, o), o.reachOf()
	return func(c *Case) Verdict {
		v := Verdict{Kind: Pass}
		if judge != nil && !c.crashOnly {
			v = judge(c)
		}
		if v.Kind == Pass {
			v.reach = func() []uint32 { return reach(c) }
		}
		return v
	}, v
}

// judgeOf returns nil if an output cannot be run.
func (t *Target) judgeOf(ctx context.Context, o output) func(*Case) Verdict {
	switch {
	case o.module != nil:
		compiled := interp.Load(o.module, interp.One)
		if t.profile.Compute {
			return func(c *Case) Verdict { return compareThreads(ctx, t.tool, c, compiled) }
		}
		return func(c *Case) Verdict { return compare(ctx, t.tool, c, compiled) }
	case o.assembly != "" && t.gpu != nil:
		assembly := gcn.Parse(o.assembly, t.gpu.arch)
		return func(c *Case) Verdict { return o.nameSuspect(t.gpu.judge(c, assembly)) }
	}
	return nil
}

// Judge gives the verdict on a case whose module is valid.
func (t *Target) Judge(ctx context.Context, c *Case) Verdict {
	c = t.adopt(c)
	judge, v := t.build(ctx, c.Module, []*Case{c})
	if judge != nil {
		v = judge(c)
	}
	if v.IsFinding() && v.Case == nil {
		v.Case = c
	}
	if v.Kind == Miscompile && t.args != nil {
		v.Detail = "command:  " + t.command.String() + "\n" + v.Detail
	}
	return v
}

// adopt returns the case with a header that names t.
func (t *Target) adopt(c *Case) *Case {
	c = c.With(c.Module)
	c.Target, c.Command, c.Faults = t.spec, "", t.Faults()
	return c
}
