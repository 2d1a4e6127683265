package oracle

import (
	"context"
	"fmt"
	"regexp"
	"sort"
	"strings"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/crash"
)

// Blame adds the first bad pass to a miscompile, or to invalid output of opt, if
// the target can be stopped between passes. Other verdicts come back as they are.
func (t *Target) Blame(ctx context.Context, v Verdict) Verdict {
	if v.Kind != Miscompile && (v.Kind != Invalid || t.tool != "opt") {
		return v
	}
	passes, prefix := t.stages(ctx, v.Case)
	if t.embedded == nil && len(passes) > 0 && prefix(0).Judge(ctx, v.Case).Kind == v.Kind {
		return v // it takes only passes that cannot be left out
	}
	first := v
	i := sort.Search(len(passes), func(i int) bool {
		seen := prefix(i+1).Judge(ctx, v.Case)
		if seen.Kind == Miscompile {
			first = seen
		}
		return seen.Kind == v.Kind
	})
	if i < len(passes) {
		how := first.Signature[strings.LastIndexByte(first.Signature, '|')+1:]
		named := finding(v.Kind, t.tool, passes[i], how, how)
		v.Pass, v.Title, v.Signature = named.Pass, named.Title, named.Signature
	}
	return v
}

var bisectLine = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on `)

// stages lists the passes that run on a case, with a way to run the first n.
func (t *Target) stages(ctx context.Context, c *Case) (passes []string, prefix func(n int) *Target) {
	if t.embedded != nil {
		return t.embeddedStages()
	}
	if t.args == nil || t.tool == "lli" {
		return nil, nil
	}
	prefix = func(n int) *Target { return t.WithArgs(append(t.Args(), fmt.Sprint("-opt-bisect-limit=", n))) }
	exit, _ := prefix(1<<30).command.run(ctx, text.Append(nil, c.Module), false)
	t.record.toolTime.Add(int64(exit.CPU))
	for _, m := range bisectLine.FindAllSubmatch(exit.Stderr, -1) {
		passes = append(passes, crash.PassName(string(m[1])))
	}
	return passes, prefix
}
