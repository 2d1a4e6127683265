package runner

import (
	"context"
	"slices"
	"strconv"
	"strings"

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

// threadsFor gives a shader that works across lanes the whole row of threads that it asks for.
func threadsFor(m *ir.Module) []int {
	const mostThreads = 256 // for which a buffer has room
	entry := slices.IndexFunc(m.Funcs(), isComputeShader)
	if entry < 0 || !slices.ContainsFunc(m.Funcs(), func(f *ir.Func) bool { return strings.HasPrefix(f.Name(), "llvm.dx.wave.") }) {
		return chosenThreads
	}
	stated, _ := m.Funcs()[entry].CallAttrs().Func.Pair("hlsl.numthreads")
	along, _, _ := strings.Cut(stated.Value, ",")
	n, _ := strconv.Atoi(along) // zero if it states none
	n = min(max(n, 1), mostThreads)
	return []int{n, n, 1, n, min(n, 4), n, n, n}
}

func isComputeShader(f *ir.Func) bool {
	stage, _ := f.CallAttrs().Func.Pair("hlsl.shader")
	return stage.Value == "compute" && !f.IsDecl()
}

func (r *shaders) Compare(ctx context.Context, c *Case) Result {
	p := newPair(c, interp.Load(r.Module, interp.One))
	trials := c.dispatches(p.source, isComputeShader, threadsFor(c.Module))
	if len(trials) == 0 {
		return Result{NotRun: `there is no function to run with "hlsl.shader"="compute"`}
	}
	return compare(ctx, c, trials, p.observe).orCompiledOnly(c)
}
