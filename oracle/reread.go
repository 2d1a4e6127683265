package oracle

import (
	"cmp"
	"context"
	"regexp"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/plain"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// Stored is what has been kept of a failure.
type Stored struct {
	// Case is the text of its case, and Detail is the [Verdict.Detail] that came with that.
	Case, Detail string
	// Before and After are from [Target.AroundBadPass].
	Before, After string
	Reduced       bool
}

// Reread returns a failure that an earlier release has stored, as this one would name it. It runs no compiler.
func (f Failure) Reread(s Stored) Failure {
	f.Pass, f.Naming = crash.PassName(f.Pass), naming
	c, err := ParseCase(text.Source{Text: s.Case})
	if err != nil {
		return f
	}
	d, err := driver.New(c.Target, driver.Config{})
	if err != nil {
		return f
	}
	if tool, ok := d.(driver.Tunable); ok && f.Backend != "" && f.Tool == "llc" {
		f.Backend = platform.ParseOptions(tool.Args()[1:]).Machine(cmp.Or(c.Module.Header().Triple, f.Backend)).Arch.Backend
	} else if f.Tool == "lli" {
		f.Backend = d.Traits().Backend
	}
	if _, hasStderr := d.(driver.Process); hasStderr {
		f = f.withStderr(s.Detail)
	}
	if f.Change == "" && (!s.Reduced || !f.IsVague()) {
		return f
	}
	if f.Kind == Miscompile {
		f.Message = cmp.Or(f.Message, f.Key)
	}
	if _, isBackend := d.(driver.MachineStaged); isBackend && f.Kind == Miscompile && reorderer.MatchString(f.Pass) {
		f.Pass = ""
	}
	return f.explained(context.Background(), d.Traits(), c, culprit{before: parseOrNil(s.Before), after: parseOrNil(s.After)})
}

func parseOrNil(module string) *ir.Module {
	m, err := text.Source{Text: module}.Parse()
	if module == "" || err != nil {
		return nil
	}
	return m
}

var signalName = regexp.MustCompile(`\bSIG[A-Z]+\b`)

func (f Failure) withStderr(stderr string) Failure {
	if f.Kind == Hang {
		f.Pass = plain.Line(crash.ReadHang(stderr).Pass)
	}
	if f.Kind != Crash {
		return f
	}
	now := crash.Read(stderr, signalName.FindString(f.Key))
	lostItsStart := now.Pass == "" && f.Pass != "" // as only the end of a long report is stored
	if now.Kind == crash.Crashed && !lostItsStart {
		f.Pass, f.Message, f.Key = plain.Line(now.Pass), plain.Line(now.Message), now.Key
	}
	return f
}
