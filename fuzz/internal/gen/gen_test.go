package gen

import (
	"testing"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/verify"
)

var gpuLayout, _ = ir.ParseLayout("e-p3:32:32-p5:32:32-i64:64-A5-G1")

func TestProgramsAreValidInEveryForm(t *testing.T) {
	for _, config := range []Config{
		{Dialect: 12}, {Dialect: 14, Hosted: true}, {Dialect: 22, Hosted: true}, {Dialect: 22, Size: 2000}, {Dialect: 14, Layout: gpuLayout, GPU: 8}, {Dialect: 22, Layout: gpuLayout, GPU: 10, Shader: true},
		{Dialect: 22, CrashOnly: true, Scalable: true}, {Dialect: 14, CrashOnly: true}, {Dialect: 22, Compute: true}, {Dialect: 22, Compute: true, HLSL: true},
	} {
		for seed := range uint64(150) {
			if err := verify.Module(Generate(FromSeed(seed), config).Module); err != nil {
				t.Fatalf("%+v, seed %d: %v", config, seed, err)
			}
		}
	}
}

func TestAFlatPointerIsNotApartFromItsAlloca(t *testing.T) {
	private := ir.Alloca(ir.I64, ir.PointerType(nil, 5), 8)
	if apart(private, ir.NewValue(ir.OpAddrSpaceCast, ir.Ptr, private)) {
		t.Error("a memcpy between them could overlap")
	}
}

// The name is as clang 22 writes it.
func TestAResourceIsNamedAsTheFrontEndDoes(t *testing.T) {
	if m := Generate(FromSeed(1), Config{Dialect: 22, Compute: true}).Module; m.Func("llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i8_1_0t") == nil {
		t.Error("the buffer for results has another name")
	}
}
