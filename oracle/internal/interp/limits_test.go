package interp

import (
	"fmt"
	"testing"
)

func TestEndlessRecursionUsesUpItsSteps(t *testing.T) {
	m := parse(t, "define void @f() { call void @f()  ret void }")
	if o := Load(m, Every).Run(m.Func("f"), Input{}, limited); o.Finished() || o.Steps != limited.Steps {
		t.Errorf("%s after %d steps", o.Result(), o.Steps)
	}
}

func TestThePathsOfACoverShareTheLimitOfMemory(t *testing.T) {
	const src = `define void @f() {
  %%p = alloca i8, i64 %d
  %%a = freeze i1 poison
  br i1 %%a, label %%left, label %%right
left:
  ret void
right:
  ret void
}`
	for size, finishes := range map[int]bool{1: true, maxMemory/2 + 1: false} {
		m := parse(t, fmt.Sprintf(src, size))
		if o := Load(m, Every).Cover(m.Func("f"), Input{}, Options{Steps: 1 << 30})[0]; o.Finished() != finishes {
			t.Errorf("%d bytes: %s", size, o.Result())
		}
	}
}
