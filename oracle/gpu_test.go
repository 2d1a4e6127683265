package oracle

import (
	"os"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/gcn"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/platform"
)

func judgeAssembly(t *testing.T, options, src, assembly string) Verdict {
	t.Helper()
	c, err := (&File{Source: text.Source{Text: src}}).Case()
	if err != nil {
		t.Fatal(err)
	}
	emulation, err := platform.ParseOptions(strings.Fields(options)[1:]).Machine("").Emulation()
	if err != nil {
		t.Fatal(err)
	}
	gpu := driver.GPUCode{Emulation: emulation, Retargets: true, ReadsUndef: true}
	return judgeOutput(t.Context(), c, &driver.Output{Code: driver.GCN, Assembly: assembly, GPU: gpu})
}

func TestCorruptedAssemblyIsReported(t *testing.T) {
	const options = "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900"
	src, srcErr := os.ReadFile("testdata/kernel.ll")
	assembly, err := os.ReadFile("testdata/kernel.s")
	if err != nil || srcErr != nil {
		t.Fatal(err, srcErr)
	}
	if v := judgeAssembly(t, options, string(src), string(assembly)); v.Kind != Pass || v.Compared != 1 {
		t.Fatalf("unchanged: %+v", v)
	}
	for _, c := range []struct{ old, now, want string }{
		{"v_ashrrev_i32_e32 v6", "v_lshrrev_b32_e32 v6", interp.WrongValue},
		{"v_xor_b32", "v_or_b32", interp.WrongValue},
		{"v_cmp_gt_u32", "v_cmp_ge_u32", interp.WrongValue},
		{"v_addc_co_u32_e32 v6, vcc, v2, v4, vcc", "v_add_u32_e32 v6, v2, v4", interp.WrongValue},
		{"s_lshl_b64 s[8:9], s[10:11], 2", "s_lshl_b64 s[8:9], s[10:11], 1", interp.WrongValue},
		{"\ts_or_b64 exec, exec, s[6:7]\n", "", interp.WrongValue},
		{"\ts_mov_b64 s[6:7], 0\n", "", gcn.BadAccess},
		{"\tds_write_b32 v5, v2\n", "", interp.WrongValue},
		{"v_div_fmas_f32", "v_fma_f32", interp.WrongValue},
		{"v6, vcc, v3, v4, v3", "v6, vcc, v4, v4, v3", interp.WrongValue},
		{"|v3|", "v3", interp.WrongValue},
		{"-v4", "v4", interp.WrongValue},
		{"|v3|, -v4", "|v3|, -v4 mul:2", interp.WrongValue},
		{"op_sel:[0,1]", "op_sel:[0,0]", interp.WrongValue},
		{"op_sel_hi:[1,0]", "op_sel_hi:[1,1]", interp.WrongValue},
		{" clamp", "", interp.WrongValue},
		{"BYTE_3", "BYTE_2", interp.WrongValue},
		{"dst_sel:DWORD", "dst_sel:WORD_0", interp.WrongValue},
		{"v12, v3, v4", "v12, sext(v3), v4", interp.WrongValue},
		{"denorm_mode_32 3", "denorm_mode_32 0", interp.WrongValue},
		{"offset:16", "offset:20", gcn.BadAccess},
		{"\ts_add_u32 s0, s0, s17\n", "\ts_add_u32 s0, s0, s16\n", gcn.BadAccess},
		{"\ts_addc_u32 s1, s1, 0\n", "", gcn.BadAccess},
		{"private_segment_fixed_size 36", "private_segment_fixed_size 16", gcn.BadAccess},
		{"group_segment_fixed_size 256", "group_segment_fixed_size 16", gcn.BadAccess},
		{"s_waitcnt vmcnt(0)", "s_waitcnt vmcnt(1)", gcn.MissingWait},
		{"s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(1)", gcn.MissingWait},
		{"\ts_waitcnt lgkmcnt(0)\n\tv_xor", "\tv_xor", gcn.MissingWait},
		{"glc\n\ts_waitcnt vmcnt(0)", "glc", gcn.MissingWait},
		{"\ts_endpgm\n", "", gcn.BadJump},
	} {
		if v := judgeAssembly(t, options, string(src), strings.Replace(string(assembly), c.old, c.now, 1)); v.Kind != Miscompile || v.Title != c.want {
			t.Errorf("%q as %q gives %s: %s, not %s", c.old, c.now, v.Kind, v.Title, c.want)
		}
	}
	for old, now := range map[string]string{"next_free_vgpr 13": "next_free_vgpr 12", "next_free_sgpr 18": "next_free_sgpr 17"} {
		if v := judgeAssembly(t, options, string(src), strings.Replace(string(assembly), old, now, 1)); v.Kind != Invalid || v.Title != "llc: undeclared register" {
			t.Errorf("%q as %q gives %s: %s", old, now, v.Kind, v.Title)
		}
	}
	unknown := judgeAssembly(t, options, string(src), strings.Replace(string(assembly), "v_xor_b32", "v_novel_b32", 1))
	if unknown.Kind != Inconclusive || !strings.Contains(unknown.Title, "v_novel_b32") {
		t.Errorf("an unknown instruction gives %+v", unknown)
	}
}

const hullShader = `; irsift-case 1
; entry: s
; input: %x=0x7,0x8 items=66

define amdgpu_hs { i32, float } @s(<5 x i32> inreg %first, i32 inreg %sixth, i32 inreg %seventh, i32 %x) {
  %sum = xor i32 %x, %sixth
  %bits = bitcast i32 %sum to float
  %r = insertvalue { i32, float } { i32 9, float 0.0 }, float %bits, 1
  ret { i32, float } %r
}`

const hullAssembly = `s:
	s_mov_b32 s8, SCRATCH_RSRC_DWORD0
	s_mov_b32 s9, SCRATCH_RSRC_DWORD1
	s_mov_b32 s10, -1
	s_mov_b32 s11, 0xe00000
	buffer_store_dword v0, off, s[8:11], OFFSET
	buffer_load_dword v0, off, s[8:11], OFFSET
	s_waitcnt vmcnt(0)
	v_xor_b32_e32 v0, s5, v0
	s_mov_b32 s0, 9
.Lfunc_end0:
; ScratchSize: 4
`

func TestScratchWaveOffsetOfHullShaders(t *testing.T) {
	for _, c := range []struct {
		cpu, register string
		want          Kind
	}{{"gfx900", "s5", Pass}, {"gfx900", "s7", Miscompile}, {"gfx810", "s7", Pass}, {"gfx810", "s5", Miscompile}} {
		if v := judgeAssembly(t, "llc -mtriple=amdgcn-- -mcpu="+c.cpu, hullShader, strings.ReplaceAll(hullAssembly, "OFFSET", c.register)); v.Kind != c.want {
			t.Errorf("%s with %s: %+v", c.cpu, c.register, v)
		}
	}
}

func TestRacingSourceIsInconclusive(t *testing.T) {
	v := judgeAssembly(t, "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900", `; irsift-case 1
; entry: k
; input: %p=&0+0 &0=00000000 items=2

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %item, ptr addrspace(1) %p
  ret void
}`, "k:\ns_endpgm\n.amdhsa_kernel k\n")
	if v.Kind != Inconclusive || !strings.Contains(v.Title, "race") {
		t.Errorf("%+v", v)
	}
}

func TestDynamicLDSIsNotCompared(t *testing.T) {
	const kernel = `; irsift-case 1
; entry: k
; input: items=1

@lds = VARIABLE
define amdgpu_kernel void @k() {
  store i32 0, ptr addrspace(3) @lds
  ret void
}`
	const assembly = "k:\nv_mov_b32 v0, 0\nds_write_b32 v0, v0\ns_endpgm\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n"
	for variable, want := range map[string]Kind{
		"external addrspace(3) global [0 x i32]": Inconclusive,
		"addrspace(3) global i32 undef":          Miscompile, // the assembly declares no LDS
	} {
		if v := judgeAssembly(t, "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900", strings.Replace(kernel, "VARIABLE", variable, 1), assembly); v.Kind != want {
			t.Errorf("%s: %+v", variable, v)
		}
	}
}

// llc indexes a vector argument with an or, trusting the segment's alignment.
func TestKernelArgumentsAreAligned(t *testing.T) {
	v := judgeAssembly(t, "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900", `; irsift-case 1
; entry: k
; input: %p=&0+0 %v=0,0,0,0,0,0,0,7 &0=00000000 items=1

define amdgpu_kernel void @k(ptr addrspace(1) %p, <8 x i32> %v) {
  %last = extractelement <8 x i32> %v, i32 7
  store i32 %last, ptr addrspace(1) %p
  ret void
}`, `k:
	s_load_dwordx2 s[2:3], s[0:1], 0x0
	s_or_b32 s0, s0, 28
	v_mov_b32_e32 v0, 0
	global_load_dword v1, v0, s[0:1] offset:32
	s_waitcnt vmcnt(0) lgkmcnt(0)
	global_store_dword v0, v1, s[2:3]
	s_endpgm
	.amdhsa_kernel k
	.amdhsa_user_sgpr_kernarg_segment_ptr 1
`)
	if v.Kind != Pass || v.Compared != 1 {
		t.Errorf("%+v", v)
	}
}

func TestTheWorkItemThatGoesWrongIsKeptAlone(t *testing.T) {
	const src = `; irsift-case 1
; entry: f
; input: %a=0x10,0x11,0x12,0x13,0x14,0x15,0x16,0x17 items=8
define amdgpu_cs i32 @f(i32 %a) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}`
	best, err := (&File{Source: text.Source{Text: src}}).Case()
	if err != nil {
		t.Fatal(err)
	}
	for c := range Simpler(func() *Case { return best }) {
		if strings.Contains(string(c.Text()), "0x15") {
			best = c
		}
	}
	if got := string(best.Text()); !strings.Contains(got, "%a=0x15 items=1") || !strings.Contains(got, "add i32 %id, 5") {
		t.Error(got)
	}
}
