package runner

import (
	"context"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/dxil"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// shaders runs DirectX compute shaders in the interpreter, which knows DXIL's operations.
type shaders struct {
	noLoading
	*driver.Output
}

func newShaders(o *driver.Output) Runner { return &shaders{Output: o} }

func (r *shaders) Validate(*ir.Module) error {
	if r.DXIL == nil {
		return nil
	}
	violations := dxil.Validate(r.Module)
	if len(violations) == 0 {
		return nil
	}
	first := violations[0]
	message := first.Code + ": " + first.Message
	f := driver.Invalid(first.Code, message, r.DXIL.ErrorAt(first.Pos, message).Error())
	if r.Suspect != nil { // which goes by the rule alone, and so holds for every case
		f.Pass = r.Suspect("", first.Code)
	}
	return f
}

// chosenThreads are the sizes of the dispatches for a shader that comes with no
// inputs. In some, no threads can race.
var chosenThreads = []int{4, 1, 1, 8, 1, 1, 1, 1}

func isComputeShader(f *ir.Func) bool {
	stage, _ := f.CallAttrs().Func.Pair("hlsl.shader")
	return stage.Value == "compute" && !f.IsDecl()
}

func (r *shaders) Compare(ctx context.Context, c *Case) Result {
	p := newPair(c, interp.Load(r.Module, interp.One))
	trials := c.dispatches(p.source, isComputeShader, chosenThreads)
	if len(trials) == 0 {
		return Result{NotRun: `there is no function to run with "hlsl.shader"="compute"`}
	}
	return compare(ctx, c, trials, p.observe).orCompiledOnly(c)
}
