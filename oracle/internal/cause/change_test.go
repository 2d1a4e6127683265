package cause

import (
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
)

// module takes "; " for the end of a line.
func module(t *testing.T, source string) *ir.Module {
	t.Helper()
	m, err := text.Source{Text: strings.ReplaceAll(source, "; ", "\n")}.Parse()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAChangeIsDescribedByWhatThePassTouched(t *testing.T) {
	function := func(body string) *ir.Module {
		return module(t, "define i8 @f(i8 %x, i1 %c, ptr %p) {; "+body+"; ret i8 %r; }")
	}
	for _, c := range []struct{ before, after, want string }{
		{"%a = add nsw i8 %x, 1; %r = sdiv i8 %a, 4", "%a = add nsw i8 %x, 1; %r = ashr i8 %a, 2", "rewrites sdiv"},
		{"%a = srem i8 -3, 2; %r = xor i8 %a, %x", "%r = xor i8 1, %x", "deletes srem"},
		{"%r = sub i8 %x, 5", "%r = sub i8 %x, 6", "rewrites sub"},
		{"%a = mul nsw i8 %x, 3; %r = mul i8 %x, 3", "%r = mul nsw i8 %x, 3", "merges "},
		{"br label %b; b:; %r = udiv i8 1, %x", "%r = udiv i8 1, %x; br label %b; b:", "moves "},
		{"%r = shl i8 1, %x", "%r = shl i8 %x, 1", "rewrites shl"},
		{"%r = load i8, ptr %p", "%w = load i16, ptr %p; %r = trunc i16 %w to i8", "rewrites load +load +trunc"},
	} {
		change, culprits := describeChange(function(c.before), function(c.after))
		if got := change + " " + strings.Join(culprits, " "); got != c.want {
			t.Errorf("%s: %q, not %q", c.before, got, c.want)
		}
	}
}
