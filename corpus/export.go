package corpus

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
)

// ExportOptions say what to make of a finding.
type ExportOptions struct {
	// Format is one of [Formats], by default "case".
	Format string
	// Original takes the case as it was found, in place of the smallest.
	Original bool
	// OtherReleases lets a report run the other releases that are installed, to say which of them have the bug.
	OtherReleases bool
	// Options are for the formats that run the compiler: lit, program and mir.
	oracle.Options
}

// exporter makes something of a finding and one of its cases.
type exporter struct {
	Finding
	Evidence
	replayer
	triesOthers bool
}

var formats = map[string]func(exporter, context.Context) ([]byte, error){
	"case":     exporter.caseFile,
	"markdown": exporter.bugReport,
	"lit":      exporter.litTest,
	"program":  exporter.program,
	"mir":      exporter.mir,
}

// Formats names what [DB.Export] can make.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Export returns a finding as a file for other people and tools.
func (db *DB) Export(ctx context.Context, f Finding, options ExportOptions) ([]byte, error) {
	format := cmp.Or(options.Format, "case")
	if err := oneOf("format", Formats(), format); err != nil {
		return nil, err
	}
	e, err := db.Evidence(f)
	f = f.upgraded(e)
	if options.Original && err == nil {
		var original []byte
		original, err = db.Original(f)
		e = Evidence{Case: string(original)}
	}
	if err != nil {
		return nil, err
	}
	return formats[format](exporter{f, e, newReplayer(options.Options), options.OtherReleases}, ctx)
}

func (e exporter) caseFile(context.Context) ([]byte, error) { return []byte(e.Case), nil }

// reproduce runs the case, as a test that does not fail today would prove nothing.
func (e exporter) reproduce(ctx context.Context) (replay, oracle.Verdict, error) {
	p, err := e.load(ctx, e.Case)
	if err != nil {
		return p, oracle.Verdict{}, err
	}
	v, _ := p.repeat(ctx, e.Finding)
	if !e.shownBy(v) {
		err = fmt.Errorf("%s does not show the finding now (%s); --llvm chooses a release that does", p.target, strings.TrimSuffix(string(v.Kind)+": "+v.Title, ": "))
	}
	return p, v, cmp.Or(ctx.Err(), err)
}

func (e exporter) heading() string { return string(e.Kind) + ": " + e.Title }

func (e exporter) program(ctx context.Context) ([]byte, error) {
	p, v, err := e.reproduce(ctx)
	if err != nil {
		return nil, err
	}
	check, err := p.target.SelfCheck(ctx, v)
	if err != nil {
		return nil, err
	}
	return programText(e.heading(), p, check), nil
}

// programText starts a program that checks itself with comments that say how to run it.
func programText(heading string, p replay, check oracle.SelfCheck) []byte {
	lines := []string{heading, "This program exits with 0, and with 1 once it has been miscompiled:"}
	switch compile := "  " + oracle.JoinCommand(p.compileLine()) + " < program.ll"; {
	case check.Commands != "":
		for command := range strings.SplitSeq(check.Commands, "\n") {
			lines = append(lines, "  "+command)
		}
	case !p.target.Supports(oracle.CompilesAlone):
		lines = append(lines, compile)
	default:
		lli := lliBeside(p.compileLine()[0])
		lines = append(lines, "  "+lli+" program.ll", compile+toHost(check)+" | "+lli)
		if !check.Native {
			lines = append(lines, "It is for another machine than the one that wrote it, and needs an lli there.")
		}
	}
	if !check.Certain {
		lines = append(lines, "The compiled program has poison or undefined behaviour, so a machine may happen to get it right.")
	}
	var page []byte
	for _, line := range lines {
		page = fmt.Appendf(page, "; %s\n", strings.NewReplacer("\n", " ", "\r", " ").Replace(line))
	}
	return text.Append(append(page, '\n'), check.Module)
}

// toHost returns the stage of a pipeline that makes opt's output fit for lli, or "".
func toHost(check oracle.SelfCheck) string {
	if check.ToHost == "" {
		return ""
	}
	return " | " + check.ToHost
}

// lliBeside names the lli of the same release as an opt. Another may not read its output.
func lliBeside(program string) string {
	folder, name := filepath.Split(program)
	if suffix, isOpt := strings.CutPrefix(name, "opt"); isOpt {
		return oracle.JoinCommand([]string{folder + "lli" + suffix})
	}
	return "lli"
}

// compileLine returns the command that compiles stdin.
func (p replay) compileLine() []string {
	if args := p.target.CommandLine(p.c); args != nil {
		return args
	}
	return append([]string{"irsift", "compile", "-", "--target", p.target.String()}, p.faultFlags()...)
}

func (p replay) faultFlags() []string {
	if len(p.target.Faults()) == 0 {
		return nil
	}
	return []string{"--fault", strings.Join(p.target.Faults(), ",")}
}
