package corpus

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
)

// replayer judges stored cases, and sets each target up once. Its options' Faults
// and Tools, if given, replace what a case's header says.
type replayer struct {
	options oracle.Options
	ready   map[string]setUp
}

type setUp struct {
	Witness
	err error
}

func newReplayer(options oracle.Options) replayer { return replayer{options, map[string]setUp{}} }

func (r replayer) witness(ctx context.Context, spec string, faults []string) (Witness, error) {
	options := r.options
	if options.Faults == nil {
		options.Faults = faults
	}
	if options.Tools != "" {
		spec = withoutFolder(spec)
	}
	key := spec + "\n" + strings.Join(options.Faults, " ")
	if _, ok := r.ready[key]; !ok {
		target, err := oracle.NewTarget(ctx, spec, options)
		if r.ready[key] = (setUp{err: err}); err == nil {
			r.ready[key] = setUp{Witness: NewWitness(ctx, target)}
		}
	}
	return r.ready[key].Witness, r.ready[key].err
}

// withoutFolder drops the folder of a tool that --llvm replaces, which
// would make it need --trust.
func withoutFolder(spec string) string {
	args, tool := toolOf(spec)
	if tool == "" {
		return spec
	}
	args[0] = filepath.Base(args[0])
	return oracle.JoinCommand(args)
}

// toolOf returns the words of a target that is an opt, llc or lli, and which it is.
func toolOf(spec string) (args []string, tool string) {
	args, err := oracle.SplitCommand(spec)
	if err != nil || len(args) == 0 || strings.HasPrefix(spec, "filter:") {
		return nil, ""
	}
	if tool = (oracle.Command{Args: args}).Tool(); tool != "opt" && tool != "llc" && tool != "lli" {
		return nil, ""
	}
	return args, tool
}

// runsPrograms reports whether a target is an lli, whose cases need a driver of irsift's.
func runsPrograms(spec string) bool {
	_, tool := toolOf(spec)
	return tool == "lli"
}

func parseStored(source string) (*oracle.Case, error) {
	c, err := (&oracle.File{Source: text.Source{Name: "the stored case", Text: source}}).Case()
	if err != nil {
		return nil, errors.New(err.Error()) // which is no error in a file of the user's
	}
	return c, nil
}

// replay is a case with its target.
type replay struct {
	Witness
	c *oracle.Case
}

func (r replayer) load(ctx context.Context, source string) (replay, error) {
	c, err := parseStored(source)
	if err != nil {
		return replay{}, err
	}
	witness, err := r.witness(ctx, c.Target, c.Faults)
	return replay{witness, c}, err
}

func (r replay) judge(ctx context.Context) oracle.Verdict { return r.target.Judge(ctx, r.c) }

// shownBy reports whether a verdict on one of the finding's cases is that bug. A
// reduced miscompile has room for no other.
func (f Finding) shownBy(v oracle.Verdict) bool {
	// Only a crash has its pass without being blamed, and some releases name none.
	if v.Kind != f.Kind || v.Kind == oracle.Crash && v.Pass != f.Pass && v.Pass != "" && f.Pass != "" {
		return false
	}
	key := func(signature string) string {
		parts := strings.SplitN(signature, "|", 4)
		return parts[len(parts)-1]
	}
	return v.Kind == oracle.Miscompile || key(v.Signature) == key(f.Signature)
}
