package cause

import (
	"strings"
	"testing"

	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// called returns a case that calls @f with some lanes as %x, and zero for the rest.
func called(t *testing.T, source string, lanes ...uint64) *runner.Case {
	t.Helper()
	x := interp.Arg{Name: "x"}
	for _, bits := range lanes {
		x.Lanes = append(x.Lanes, interp.Lane{Bits: bits})
	}
	return &runner.Case{Module: module(t, source), Entry: "f", Inputs: []interp.Input{{Args: []interp.Arg{x}}}}
}

func (c Cause) String() string {
	return c.Condition + "|" + c.Change + "|" + strings.Join(c.Operations, " ")
}

func TestABackendsCaseIsDescribedByWhatItNeeds(t *testing.T) {
	const lane = "declare i32 @llvm.amdgcn.workitem.id.x(); "
	for _, c := range []struct {
		source string
		x      []uint64
		want   string
	}{
		{"define i8 @f(float %x) {; %a = fptosi float %x to i1; %r = zext i1 %a to i8; ret i8 %r; }", nil, "|compiles|fptosi/fptoui"},
		{"define i8 @f(i8 %x) {; %a = urem i8 9, %x; %r = add i8 %a, 1; ret i8 %r; }", nil, "|compiles|div/rem"},
		{"define i64 @f(i32 %x) {; %m = mul i32 %x, 3; %a = zext i32 %m to i53; %b = sub i53 0, %a; %r = sext i53 %b to i64; ret i64 %r; }", nil, "an odd width|compiles|sub"},
		{"define void @g(ptr byval(i8) %p) {; store i8 1, ptr %p; ret void; }; define void @f(ptr %x) {; call void @g(ptr byval(i8) %x); ret void; }", nil, "byval|compiles|"},
		{"define i8 @f(i64 %unused, i8 %x) {; %r = udiv i8 9, %x; ret i8 %r; }", nil, "many arguments|compiles|"},
		{"define <2 x i8> @f(<2 x i8> %x) {; %r = shl nuw <2 x i8> %x, <i8 1, i8 1>; ret <2 x i8> %r; }", []uint64{1, 2}, "|compiles|shl"},
		{"define <2 x i8> @f(<2 x i8> %x) {; %r = shl nuw <2 x i8> %x, <i8 1, i8 1>; ret <2 x i8> %r; }", []uint64{1, 200}, "a poison lane|compiles|"},
		{"define i1 @f(float %x) {; %r = fcmp nnan ogt float %x, 0.0; ret i1 %r; }", nil, "a fast-math flag|compiles|fcmp"},
		{"define i8 @f(<2 x i8> %x, i32 %i) {; %r = extractelement <2 x i8> %x, i32 %i; ret i8 %r; }", nil, "a variable lane|compiles|extractelement"},
		{"define half @f(half %x) {; %r = freeze half %x; ret half %r; }", []uint64{0xfe01}, NaNBits + "|compiles|freeze"},
		{"define i8 @f(i1 %x) {; a:; br i1 %x, label %b, label %c; b:; br label %c; c:; br i1 %x, label %b, label %d; d:; ret i8 0; }", nil, "an irreducible loop|compiles|"},
		{lane + "define amdgpu_kernel void @f(i32 %x) {; %n = call i32 @llvm.amdgcn.workitem.id.x(); %c = icmp eq i32 %n, %x; br i1 %c, label %a, label %b; a:; br label %b; b:; ret void; }", nil, "divergent branches|compiles|"},
		{lane + "define amdgpu_kernel void @f(i32 %x) {; %c = icmp eq i32 1, %x; br i1 %c, label %a, label %b; a:; br label %b; b:; ret void; }", nil, "branches|compiles|"},
	} {
		if got := InCode(called(t, c.source, c.x...), strings.HasPrefix(c.source, lane)); got.String() != c.want {
			t.Errorf("%s: %q, not %q", c.source, got, c.want)
		}
	}
}

func TestAPromiseIsBlamedIfTheOutputIsRightWithoutIt(t *testing.T) {
	function := func(body string) string {
		return "declare i8 @llvm.smax.i8(i8, i8); define i8 @f(i8 %x) {; " + body + "; ret i8 %r; }"
	}
	for _, c := range []struct{ before, after, want, parting string }{
		{"%r = add i8 %x, 100", "%r = add nsw i8 %x, 100", "a wrong flag|rewrites|add", "%r = add nsw i8 %x, 100"},
		{"%r = add i8 %x, 100", "%r = add nuw i8 %x, 101", "|rewrites|add", "%r = add nuw i8 %x, 101"},
		{"%r = call i8 @llvm.smax.i8(i8 %x, i8 1)", "%r = call range(i8 0, 9) i8 @llvm.smax.i8(i8 %x, i8 1)", "a wrong range attribute|moves|", "%r = call range(i8 0, 9) i8 @llvm.smax.i8(i8 %x, i8 1)"},
		{"%r = call i8 @llvm.smax.i8(i8 1, i8 range(i8 50, 127) %x)", "%r = call i8 @llvm.smax.i8(i8 %x, i8 range(i8 50, 127) 1)", "an attribute kept where it does not hold|rewrites|", "%r = call i8 @llvm.smax.i8(i8 %x, i8 range(i8 50, 127) 1)"},
		{"%a = sdiv i8 %x, -8; %r = xor i8 %a, 1", "%a = ashr i8 %x, 3; %r = xor i8 %a, 1", "|rewrites|sdiv", "%a = ashr i8 %x, 3"},
	} {
		before, after := called(t, function(c.before), 100), module(t, function(c.after))
		got := InChange(t.Context(), before, after)
		if parting := strings.TrimSpace(Parting(before, after, got.MakesPoison)); got.String() != c.want || parting != c.parting {
			t.Errorf("%s: %q at %q, not %q", c.after, got, parting, c.want)
		}
	}
}
