package oracle

import (
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir"
)

func TestPromisesAreWeakenedUntilTheyHold(t *testing.T) {
	const head = `@g = global [2 x i32] [i32 5, i32 7], align 8
@cell = global ptr null
define i8 @id(i8 %x) { ret i8 %x }
define void @set(ptr %p) { store i32 1, ptr %p  ret void }
declare void @llvm.assume(i1)
define void @f(i1 %c) {
`
	for _, test := range []struct{ body, want, gone string }{
		{"%v = load i32, ptr @g, !range !{i32 0, i32 9}", "!{i32 0, i32 9}", ""},
		{"%v = load i32, ptr @g, !range !{i32 0, i32 2}", "!{i32 5, i32 6}", ""},
		{"%x = select i1 %c, i8 -1, i8 2\n%v = call range(i8 0, 1) i8 @id(i8 %x)", "range(i8 -1, 3)", ""},
		{"%v = load ptr, ptr @cell, !nonnull !{}, !noundef !{}", "!noundef", "!nonnull"},
		{"call void @set(ptr nonnull align 64 dereferenceable(99) @g)", "nonnull align 8 dereferenceable(8)", ""},
		{"call void @set(ptr readonly @g) nounwind", "nounwind", "readonly"},
		{"%v = load i32, ptr getelementptr (i8, ptr @g, i64 4), align 8", "i64 4), align 4", ""},
		{"%v = add nsw nuw i8 -1, 1", "add nsw i8", "nuw"},
		{"call void @llvm.assume(i1 %c)", "ret void", "call void @llvm.assume"},
		{"br i1 false, label %a, label %b\na:\n%v = add nuw i8 -1, 1\nbr label %b\nb:", "add nuw", ""},
	} {
		c := caseOf(t, head+test.body+"\nret void\n}")
		c.Entry = "f"
		c.ChooseInputs(12, 1)
		c.MendPromises(func(*ir.Value) bool { return false })
		if got := string(c.Text()); !strings.Contains(got, test.want) || test.gone != "" && strings.Contains(got, test.gone) {
			t.Errorf("want %q and no %q in:\n%s", test.want, test.gone, got)
		}
		if err := c.WellDefined(); err != nil {
			t.Errorf("%s: %v", test.body, err)
		}
	}
}
