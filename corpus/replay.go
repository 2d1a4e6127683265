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

// toolOf returns the words of a target that is one of LLVM's tools, and which it is.
func toolOf(spec string) (args []string, tool string) {
	args, err := oracle.SplitCommand(spec)
	if err != nil || !oracle.Supports(spec, oracle.TakesOptions) {
		return nil, ""
	}
	return args, oracle.Command{Args: args}.Tool()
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
	ours, seen := f.Failure, v.Failure
	// Only a crash has its pass without being blamed, and some releases name none.
	otherPass := v.Kind == oracle.Crash && seen.Pass != ours.Pass && seen.Pass != "" && ours.Pass != ""
	if v.Kind != f.Kind || otherPass {
		return false
	}
	return v.Kind == oracle.Miscompile || seen.Key == ours.Key && seen.Backend == ours.Backend
}
