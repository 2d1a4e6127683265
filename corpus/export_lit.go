package corpus

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/corpus/internal/lit"
	"github.com/irsift/irsift/oracle"
)

// anyOutput is enough where the compiler's failure is the bug.
var anyOutput = []lit.Check{{Pattern: "{{.}}"}}

func (e exporter) litTest(ctx context.Context) ([]byte, error) {
	p, v, err := e.reproduce(ctx)
	if err != nil {
		return nil, err
	}
	test, module := lit.Test{Comment: ";", Notes: []string{"found as " + e.heading()}, Checks: anyOutput}, p.c.Module
	args, then := p.target.CommandLine(p.c), ""
	switch {
	case args == nil:
		return p.judgedByIrsift(test)
	case v.Kind == oracle.Hang:
		test.Notes = append(test.Notes, "Run lit with --timeout: this does not finish while the bug is there.")
	case v.Kind == oracle.Invalid && !p.target.Supports(oracle.VerifiesOutput):
		then = " | opt -S"
	case v.Kind == oracle.Miscompile:
		check, _ := p.target.SelfCheck(ctx, v) // which is not Certain if there is none
		if !check.Certain || !check.Native {
			test.Notes = append(test.Notes, "No run on the host is sure to show this, so irsift is the judge.")
			return p.judgedByIrsift(test)
		}
		module, test.Checks = check.Module, []lit.Check{{Pattern: lit.Literal(check.Output) + "{{$}}"}}
		if p.target.Supports(oracle.CompilesAlone) {
			then = toHost(check) + " | lli"
		}
	case !failsAlone(ctx, args, module):
		test.Notes = append(test.Notes, "The command alone does not fail, so irsift is the judge.")
		return p.judgedByIrsift(test)
	}
	command, err := lit.Command(args)
	test.Run, test.Body = command+" < %s"+then, "\n"+text.Print(module)
	return test.Text(), err
}

// failsAlone is false where it takes a validator of irsift's, or its driver for lli.
func failsAlone(ctx context.Context, args []string, m *ir.Module) bool {
	v, err := oracle.Command{Args: args}.Judge(ctx, text.Append(nil, m))
	return err == nil && v.IsFinding()
}

// judgedByIrsift returns a test that is still a case.
func (p replay) judgedByIrsift(test lit.Test) ([]byte, error) {
	c := p.c.With(p.c.Module)
	c.Faults = p.target.Faults()
	mark, rest, _ := strings.Cut(string(c.Text()), "\n")
	target := p.target.String()
	if args := p.target.Args(); args != nil {
		target = oracle.JoinCommand(lit.Unversioned(args))
	}
	command, err := lit.Command([]string{"irsift", "check", "--target", target})
	test.Run, test.Checks, test.Body = command+" %s", []lit.Check{{Pattern: "{{^}}pass"}}, rest
	return append([]byte(mark+"\n"), test.Text()...), err
}

// machineCode matches the functions in MIR, or else in assembly.
var machineCode = regexp.MustCompile(`(?ms)^body: .*^\.\.\.|^; %bb\.0:.*^\.Lfunc_end`)

func (e exporter) mir(ctx context.Context) ([]byte, error) {
	p, v, err := e.reproduce(ctx)
	if err != nil {
		return nil, err
	}
	mir, args, err := p.target.MIR(ctx, v)
	if err != nil {
		return nil, err
	}
	test := lit.Test{Comment: "#", Notes: []string{"found as " + e.heading()}, Checks: anyOutput, Body: "\n" + string(mir)}
	if v.Kind == oracle.Miscompile {
		output, err := oracle.Command{Args: args}.Output(ctx, mir)
		wrong := machineCode.Find(output)
		if wrong == nil || err != nil {
			return nil, cmp.Or(err, errors.New("llc makes no code of the MIR"))
		}
		test.Notes = append(test.Notes, "This only refuses today's wrong code. Once the bug is fixed, check for the right code.")
		test.Checks = []lit.Check{{Directive: "-NOT", Pattern: lit.Literal(string(wrong))}}
	}
	command, err := lit.Command(args)
	test.Run = command + " < %s"
	return test.Text(), err
}
