package oracle

import (
	"strings"
	"testing"

	"github.com/irsift/irsift/oracle/internal/driver"
)

func TestAProgramInABatchRunsOnlyItsOwnConstructors(t *testing.T) {
	const program = `; irsift-case 1
; entry: NAME
; input: %x=1
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @NAME.init, ptr null }]
declare void @NAME.unknown()
define internal void @NAME.init() {
  call void @NAME.unknown()
  ret void
}
define i8 @NAME(i8 %x) {
  ret i8 %x
}`
	cases := []*Case{caseOf(t, strings.ReplaceAll(program, "NAME", "a")), caseOf(t, strings.ReplaceAll(program, "NAME", "b"))}
	verdicts, err := embeddedTarget(t, "opt").judgeTogether(t.Context(), driver.Job{Module: merge(cases)}, cases)
	if err != nil {
		t.Fatal(err)
	}
	for i, v := range verdicts {
		if v.Kind != Pass || v.Compared != 1 {
			t.Errorf("program %d: %s, with %d compared: %s", i, v.Kind, v.Compared, v.Title)
		}
	}
}
