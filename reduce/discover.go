package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/irsift/irsift/oracle"
)

// lead is a way in which a file may fail.
type lead struct {
	origin    string
	target    string
	command   []string
	untrusted bool
	faults    []string
	// anyError counts an ordinary error as the failure, as the user asked for this command.
	anyError bool
}

func (j *job) leads() (leads []lead, err error) {
	header := cmp.Or(j.input.Case, new(oracle.Case))
	switch {
	case j.fromClang:
		return []lead{{origin: "clang's command", command: j.Command, anyError: true}}, nil
	case j.Command != nil:
		return []lead{{origin: "the command line", command: j.Command, anyError: true}}, nil
	case j.Target != "":
		return []lead{{origin: "--target", target: j.Target, faults: header.Faults}}, nil
	case header.Target != "":
		return []lead{{origin: "the case's header", target: header.Target, faults: header.Faults, untrusted: true}}, nil
	case header.Command != "":
		args, err := oracle.SplitCommand(header.Command)
		return []lead{{origin: "the case's header", command: args, untrusted: true, anyError: true}}, err
	}
	// A command finds crashes as its line is written; a target also finds miscompiles.
	for _, args := range runCommands(j.file.Text) {
		leads = append(leads, lead{origin: "a RUN line", command: args, untrusted: true})
		if spec := oracle.JoinCommand(args); oracle.Supports(spec, compilerCommand|oracle.ComparesResults) && !j.machine {
			leads = append(leads, lead{origin: "a RUN line", target: spec, untrusted: true})
		}
	}
	if j.machine && leads == nil {
		return nil, errors.New("say which pass fails on the MIR, as in: -- llc -run-pass=greedy -o /dev/null {}")
	} else if j.machine {
		return leads, nil
	}
	return append(leads, guesses(j.Tools)...), nil
}

// guesses returns the usual ways to fail, for a file that names none.
func guesses(tools oracle.Tools) (leads []lead) {
	const origin = "trying the usual commands"
	leads = []lead{{origin: origin, target: "embedded:opt"}, {origin: origin, target: "embedded:amdgpu"}, {origin: origin, target: "embedded:dxil"}}
	for _, guess := range [][]string{{"opt", "-O2"}, {"llc", "-O2"}, {"opt", "-O3"}, {"llc", "-O0"}} {
		// The one on the PATH may be the user's own build, or far older than the file.
		installed := tools.FindAll(guess[0])
		for i, program := range installed {
			if args := []string{program, guess[1]}; i == len(installed)-1 || program == guess[0] {
				leads = append(leads, lead{origin: origin, command: args}, lead{origin: origin, target: oracle.JoinCommand(args)})
			}
		}
	}
	return leads
}

func (j *job) subjectOf(ctx context.Context, l lead) (subject, error) {
	options := oracle.Options{Faults: l.faults, Tools: j.Tools, Timeout: j.timeout(), Untrusted: l.untrusted && !j.Trust, Confined: j.confined}
	if j.Faults != nil {
		options.Faults = j.Faults
	}
	if l.target == "" {
		command, err := oracle.NewCommand(l.command, options)
		return j.commandSubject(command), err
	}
	if j.input.Case == nil {
		return nil, errors.New("a target needs a file that irsift can read; give a command after --")
	}
	target, err := oracle.NewTarget(ctx, l.target, options)
	return targetSubject{Target: target}, err
}

// firstTries is how often a failure that was asked for is given to show itself.
const firstTries = 4

// discover finds out how the file fails.
func (j *job) discover(ctx context.Context) (*failure, error) {
	leads, err := j.leads()
	if err != nil {
		return nil, err
	}
	var tried []string
	for _, l := range leads {
		s, err := j.subjectOf(ctx, l)
		if err != nil {
			if len(leads) == 1 {
				return nil, err
			}
			tried = append(tried, err.Error())
			continue
		}
		var v oracle.Verdict
		for try := 0; try == 0 || try < firstTries && len(leads) == 1; try++ {
			if v, err = j.firstRun(ctx, s); err != nil {
				return nil, err
			}
			if v.IsFinding() || l.anyError && v.Shows(v) {
				j.noteFlaky(try > 0)
				j.say(fmt.Sprintf("from %s: %s\n%s: %s", l.origin, s, cmp.Or(kindOf(v), "error"), v.Title))
				return newFailure(s, v, j.input, j.Options), nil
			}
		}
		tried = append(tried, strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", s, v.Kind, v.Title), ": "))
	}
	if j.unread != nil && len(leads) > 1 {
		return nil, fmt.Errorf("%s cannot be read as IR, and no usual command crashes on it; to reduce it as text, give -- COMMAND or --test", j.file.Name)
	}
	return nil, fmt.Errorf("%s does not fail. Tried:\n  %s\nSay how it fails with -- COMMAND, --target or --test",
		j.file.Name, strings.Join(slices.Compact(tried), "\n  "))
}

func kindOf(v oracle.Verdict) string {
	if !v.IsFinding() {
		return ""
	}
	return string(v.Kind)
}
