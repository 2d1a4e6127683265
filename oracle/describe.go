package oracle

import (
	"context"
	"regexp"
	"runtime/debug"
	"sort"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
)

var fullVersion = regexp.MustCompile(`LLVM version (\d\S*)`)

// Version returns the compiler's version, such as "LLVM 22.1.0", or "" if it has none.
func (t *Target) Version(ctx context.Context) string {
	if t.args != nil {
		about, _ := Command{Args: []string{t.args[0], "--version"}}.Output(ctx, nil)
		if m := fullVersion.FindSubmatch(about); m != nil {
			return oneLine("LLVM " + string(m[1]))
		}
	} else if info, ok := debug.ReadBuildInfo(); ok && t.command.Args == nil {
		return strings.TrimSpace("irsift " + info.Main.Version)
	}
	return ""
}

// CommandLine returns the words of the command that compiles one of the target's
// cases from stdin, or nil for the embedded compiler.
func (t *Target) CommandLine(c *Case) []string {
	return append([]string(nil), t.variantOf(c).command.Args...)
}

// variantOf returns the target with the passes and options that a reduction has
// left in a case's header.
func (t *Target) variantOf(c *Case) *Target {
	if c.Target == t.spec {
		return t
	}
	if args, err := SplitCommand(c.Target); err == nil && t.args != nil && len(args) > 0 {
		return t.WithArgs(append(t.args[:1:1], args[1:]...))
	}
	if variant := *t; t.command.Args == nil && strings.HasPrefix(c.Target, "embedded") && variant.configure(c.Target) == nil {
		return &variant
	}
	return t
}

// AroundBadPass returns the IR before and after a miscompile's first bad pass, or
// else the whole compiler. Both are empty if what comes out is not IR.
func (t *Target) AroundBadPass(ctx context.Context, v Verdict) (before, after string) {
	source, output := t.variantOf(v.Case).aroundBadPass(ctx, v)
	if source == nil || output == nil {
		return "", ""
	}
	return text.Print(source), text.Print(output)
}

func (t *Target) aroundBadPass(ctx context.Context, v Verdict) (before, after *ir.Module) {
	source, last := v.Case.Module, t
	passes, prefix := t.stages(ctx, v.Case)
	if i := sort.Search(len(passes), func(i int) bool { return prefix(i+1).Judge(ctx, v.Case).Kind == v.Kind }); i < len(passes) && v.Pass != "" {
		// An opt that runs no pass still renumbers and annotates, which would clutter a diff.
		if last = prefix(i + 1); i > 0 || t.args != nil {
			source, _ = prefix(i).Compile(ctx, source)
		}
	}
	after, _ = last.Compile(ctx, v.Case.Module)
	return source, after
}
