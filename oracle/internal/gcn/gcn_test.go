package gcn

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// shade runs code as a shader on these VGPRs, and returns the first two.
func shade(cpu, code string, inputs ...uint32) (uint64, error) {
	results, err := Parse("s:\n"+strings.ReplaceAll(code, " / ", "\n")+"\n; ScratchSize: 0\n; LDSByteSize: 8 bytes", archs[cpu]).Run(Launch{
		Function: "s", Items: 1, Steps: 100, Vectors: [][]uint32{append(inputs, 0)}, VectorResults: 2,
		Buffers: []Buffer{{Address: 64, Data: make([]byte, 8)}},
	})
	if err != nil {
		return 0, err
	}
	return uint64(results[0].Vectors[0]) | uint64(results[0].Vectors[1])<<32, nil
}

func TestInstructions(t *testing.T) {
	const x, y = 0x8001_3c00, 0xfffe_0002
	for _, c := range []struct {
		cpu, code string
		want      uint32
	}{
		{"gfx810", "v_add_u16_e32 v0, v0, v1", 0x3c02},
		{"gfx900", "v_add_u16_e32 v0, v0, v1", 0x3c02},
		{"gfx1010", "v_add_nc_u16 v0, v0, v1", 0x8001_3c02},
		{"gfx900", "v_fma_f16 v0, v0, 2.0, 1.0", 0x8001_4200},
		{"gfx900", "v_pk_sub_i16 v0, v0, v1 op_sel_hi:[1,0] clamp", 0x8000_3bfe},
		{"gfx900", "v_mad_mix_f32 v0, v0, 2.0, 1.0 op_sel_hi:[1,0,0]", 0x4040_0000},
		{"gfx900", "v_mov_b32_sdwa v0, v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_2", 0xffff_fe00},
		{"gfx900", "v_perm_b32 v0, v0, v1, 0xd0b0c05", 0xffff_003c},
		{"gfx900", "v_bfe_i32 v0, v1, 16, 4", 0xffff_fffe},
		{"gfx900", "v_bfe_u32 v0, v1, 0, 32", 0}, // the width has five bits
		{"gfx900", "v_ffbh_i32_e32 v0, v1", 15},
		{"gfx900", "v_cvt_u32_f32_e32 v0, -1.0", 0},
		{"gfx810", "v_add_u32_e32 v2, vcc, v0, v1 / v_cndmask_b32_e64 v0, 4, 5, vcc", 5},
		{"gfx900", "s_set_gpr_idx_on 1, gpr_idx(SRC0) / v_mov_b32_e32 v0, v0 / s_set_gpr_idx_off", y},
		{"gfx1010", "s_mov_b32 m0, 0x1000 / v_movreld_b32_e32 v0, v1", x},
		{"gfx1010", "s_mov_b32 m0, 0x1000 / v_movrels_b32_e32 v0, v1", x},
		{"gfx900", "s_set_gpr_idx_on 255, gpr_idx(DST) / v_mov_b32_e32 v1, v1 / s_set_gpr_idx_off", x},
		{"gfx900", "s_bfe_i32 s1, 0xf0, 0x40004 / v_writelane_b32 v0, s1, 0", 0xffff_ffff},

		{"gfx1100", "v_mov_b16_e32 v0.h, v1.l", 0x0002_3c00},
		{"gfx1100", "v_add_nc_u16 v0.l, v0.h, v1.l", 0x8001_8003},
		{"gfx1100", "v_swap_b16 v0.l, v1.h", 0x8001_fffe},
		{"gfx1100", "v_cvt_i32_i16_e32 v0, v0.h", 0xffff_8001},
		{"gfx1100", "v_dual_mov_b32 v1, v0 :: v_dual_mov_b32 v0, v1", y}, // both read first
		{"gfx1100", "v_minmax_i32 v0, v0, v1, 7", 7},
		{"gfx1100", "v_maxmin_u32 v0, v0, v1, -1", y},
		{"gfx1100", "v_clz_i32_u32_e32 v0, 5", 29},
		{"gfx1100", "v_cvt_pk_u16_f32 v0, 4.0, -1.0", 4},
		{"gfx1100", "v_cvt_pk_rtz_f16_f32_e64 v0, 0x3f803000, 1.0", 0x3c00_3c01},
		{"gfx1100", "s_and_not1_b32 s0, 15, 6 / s_pack_hl_b32_b16 s0, 0x70000, s0 / v_mov_b32_e32 v0, s0", 0x0009_0007},
		{"gfx1100", "ds_store_b32 v2, v0 / ds_add_rtn_u32 v1, v2, v1 / ds_load_b32 v0, v2 / s_waitcnt lgkmcnt(0)", 0x7fff_3c02},
		{"gfx1201", "v_maximum_f32 v0, 0x80000000, 0", 0},
		{"gfx1201", "v_min_num_f32_e64 v0, 0x7fc00000, 2.0", 0x4000_0000},
		{"gfx1201", "s_mul_f32 s0, 4.0, 0.5 / s_fmac_f32 s0, 2.0, 2.0 / s_cvt_i32_f32 s0, s0 / v_mov_b32_e32 v0, s0", 6},
		{"gfx1201", "s_cmp_nlt_f16 1.0, 0.5 / s_cselect_b32 s0, 3, 4 / v_mov_b32_e32 v0, s0", 3},
		{"gfx1201", "s_cvt_hi_f32_f16 s0, 0xc0000000 / v_s_rcp_f32 s0, s0 / v_mov_b32_e32 v0, s0", 0xbf00_0000},
		{"gfx1201", "s_add_nc_u64 s[0:1], 0xffffffff, 1 / v_mov_b32_e32 v0, s1", 1},
		{"gfx90a", "v_mov_b32_e32 v0, 2.0 / v_mov_b32_e32 v1, 4.0 / v_pk_mul_f32 v[0:1], v[0:1], v[0:1] op_sel:[1,0]", 0x4100_0000},
		{"gfx90a", "v_pk_mov_b32 v[0:1], v[0:1], v[0:1] op_sel:[1,0]", y},
		{"gfx90a", "v_dot4_i32_i8 v0, v0, v1, 1", 0x7f},
		{"gfx1100", "v_dot4_i32_iu8 v0, v0, v1, 0 neg_lo:[0,1,0]", 0xffff_ff7e},
		{"gfx900", "v_lerp_u8 v0, v0, v1, 0x1000000", 0xc07f_1e01},
		{"gfx900", "v_msad_u8 v0, v0, v1, 1", 0x17f},
		{"gfx900", "v_sad_hi_u8 v0, v0, v1, 1", 0x01ba_0001},
		{"gfx942", "v_lshl_add_u64 v[0:1], v[0:1], 1, 1", 0x0002_7801},
		{"gfx950", "v_bitop3_b32 v0, v0, v1, -1 bitop3:0x28", 0x7fff_3c02}, // (a ^ b) & c
		{"gfx950", "v_minimum3_f32 v0, 1.0, -2.0, 0.5", 0xc000_0000},
		{"gfx950", "v_mov_b32 v0, 0x7fc00001\nv_minimum3_f32 v0, 1.0, v0, -0.5", 0x7fc0_0001},
		{"gfx1201", "v_maximum_f32 v0, 0x7fc00001, -0.5", 0x7fc0_0001},
		{"gfx950", "v_cvt_pk_f16_f32 v0, 1.0, -2.0", 0xc000_3c00},
	} {
		if got, err := shade(c.cpu, c.code, x, y); err != nil || uint32(got) != c.want {
			t.Errorf("%s on %s gives %#x, not %#x: %v", c.code, c.cpu, uint32(got), c.want, err)
		}
	}
}

// Each of 40 lanes has its number in v0, and 99 in v1.
func TestLanesArePermuted(t *testing.T) {
	const all = " row_mask:0xf bank_mask:0xf"
	for _, c := range []struct {
		cpu, code string
		want      map[int]uint32 // in v1, by lane
	}{
		{"gfx900", "v_mov_b32_dpp v1, v0 quad_perm:[3,3,0,1]" + all, map[int]uint32{0: 3, 6: 4, 39: 37}},
		{"gfx900", "v_mov_b32_dpp v1, v0 row_shl:2" + all, map[int]uint32{0: 2, 14: 99, 38: 99}},
		{"gfx900", "v_mov_b32_dpp v1, v0 row_shr:2" + all + " bound_ctrl:1", map[int]uint32{17: 0, 18: 16}},
		{"gfx900", "v_mov_b32_dpp v1, v0 row_ror:1 row_mask:0x2 bank_mask:0x1", map[int]uint32{0: 99, 16: 31, 20: 99}},
		{"gfx900", "v_mov_b32_dpp v1, v0 wave_shr:1" + all, map[int]uint32{0: 99, 16: 15}},
		{"gfx900", "v_mov_b32_dpp v1, v0 row_bcast:15 row_mask:0xa bank_mask:0xf", map[int]uint32{3: 99, 20: 15, 33: 99}},
		{"gfx900", "v_mov_b32_dpp v1, v0 row_bcast:31 row_mask:0xc bank_mask:0xf", map[int]uint32{20: 99, 33: 31}},
		{"gfx900", "v_sub_u32_dpp v1, v0, v0 row_half_mirror" + all, map[int]uint32{0: 7, 11: 1}},
		{"gfx1030", "v_mov_b32_dpp v1, v0 row_xmask:9" + all, map[int]uint32{0: 9, 31: 22}},
		{"gfx1030", "v_mov_b32_dpp v1, v0 dpp8:[7,0,0,0,0,0,0,1]", map[int]uint32{8: 15, 15: 9}},
		{"gfx1030", "s_mov_b32 s0, 0x21 / v_permlanex16_b32 v1, v0, s0, 5", map[int]uint32{0: 17, 17: 2, 8: 21}},
		{"gfx950", "v_permlane16_swap_b32_e32 v1, v0", map[int]uint32{3: 99, 19: 3}},
		{"gfx900", "ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,8) / s_waitcnt lgkmcnt(0)", map[int]uint32{1: 9, 33: 0}},
		{"gfx900", `ds_swizzle_b32 v1, v0 offset:swizzle(BITMASK_PERM,"01pip") / s_waitcnt lgkmcnt(0)`, map[int]uint32{21: 15}},
	} {
		launch := Launch{Function: "s", Items: 40, Steps: 100, VectorResults: 2}
		for lane := range uint32(launch.Items) {
			launch.Vectors = append(launch.Vectors, []uint32{lane, 99})
		}
		results, err := Parse("s:\n"+strings.ReplaceAll(c.code, " / ", "\n")+"\n; ScratchSize: 0", archs[c.cpu]).Run(launch)
		if err != nil {
			t.Fatalf("%s: %v", c.code, err)
		}
		for lane, want := range c.want {
			if got := results[lane].Vectors[1]; got != want {
				t.Errorf("%s gives lane %d %d, not %d", c.code, lane, got, want)
			}
		}
	}
}

// A function's settings follow its code, so an inner label must not start another function.
func TestFunctionsAreToldFromInnerLabels(t *testing.T) {
	for _, function := range []string{"f", "AABB", "BB", "BB0_1x", "hitBB0_1", ".LBBox"} {
		for _, label := range []string{".LBB0_1", "BB12_34", ".Ltmp0", ".Lfunc_begin0", ".Lpost_getpc0", function + "$local"} {
			text := function + ":\n" + label + ":\nv_mov_b32_e32 v1, 0\n; NumVgprs: 1\n; ScratchSize: 0"
			_, err := Parse(text, archs["gfx900"]).Run(Launch{Function: function, Items: 1, Steps: 10, Vectors: make([][]uint32, 1)})
			if fault, ok := errors.AsType[*Fault](err); !ok || fault.Instruction != "v_mov_b32_e32 v1, 0" {
				t.Errorf("%s with the label %s may use an undeclared register: %v", function, label, err)
			}
		}
	}
}

func TestGFX12WaitsForEachCounterApart(t *testing.T) {
	const loads = "global_load_b32 v0, v[1:2], off / ds_load_b32 v1, v3 / "
	for wait, suffices := range map[string]bool{
		"s_wait_loadcnt_dscnt 0x0": true, "s_wait_loadcnt 0x0 / s_wait_dscnt 0x0": true,
		"global_inv scope:SCOPE_SE / s_wait_loadcnt_dscnt 0x100": true, "global_wb scope:SCOPE_SE / s_wait_loadcnt_dscnt 0x100": false,
		"s_wait_loadcnt 0x0 / s_wait_kmcnt 0x0": false, "s_wait_loadcnt_dscnt 0x100": false, "s_wait_storecnt_dscnt 0x0": false,
	} {
		if _, err := shade("gfx1201", loads+wait, 0, 64, 0, 0); (err == nil) != suffices {
			t.Errorf("%s: %v", wait, err)
		}
	}
}

// From GFX10, a flat store is among the LDS operations that lgkmcnt lets pass.
func TestFlatAccessesCountInOrderFromGFX10(t *testing.T) {
	const code = "ds_read_b32 v0, v3 / flat_store_dword v[1:2], v3 / s_waitcnt lgkmcnt(1)"
	if _, err := shade("gfx1010", code, 0, 64, 0, 0); err != nil {
		t.Error(err)
	}
	if _, err := shade("gfx900", code, 0, 64, 0, 0); err == nil || !strings.Contains(err.Error(), "before its load") {
		t.Errorf("on GFX9: %v", err)
	}
}

// The sequence is llc's, for v[0:1] / v[2:3] and for v0 / v1.
const (
	divide64 = `v_div_scale_f64 v[4:5], s[4:5], v[2:3], v[2:3], v[0:1] / v_rcp_f64_e32 v[6:7], v[4:5]
		v_fma_f64 v[8:9], -v[4:5], v[6:7], 1.0 / v_fma_f64 v[6:7], v[6:7], v[8:9], v[6:7]
		v_div_scale_f64 v[8:9], vcc, v[0:1], v[2:3], v[0:1] / v_fma_f64 v[10:11], -v[4:5], v[6:7], 1.0
		v_fma_f64 v[6:7], v[6:7], v[10:11], v[6:7] / v_mul_f64 v[10:11], v[8:9], v[6:7]
		v_fma_f64 v[4:5], -v[4:5], v[10:11], v[8:9] / v_div_fmas_f64 v[4:5], v[4:5], v[6:7], v[10:11]
		v_div_fixup_f64 v[0:1], v[4:5], v[2:3], v[0:1]`
	divide32 = `v_div_scale_f32 v2, s[4:5], v1, v1, v0 / v_div_scale_f32 v3, vcc, v0, v1, v0 / v_rcp_f32_e32 v4, v2
		v_fma_f32 v5, -v2, v4, 1.0 / v_fma_f32 v4, v5, v4, v4 / v_mul_f32_e32 v5, v3, v4 / v_fma_f32 v6, -v2, v5, v3
		v_fma_f32 v5, v6, v4, v5 / v_fma_f32 v2, -v2, v5, v3 / v_div_fmas_f32 v2, v2, v4, v5 / v_div_fixup_f32 v0, v2, v1, v0`
)

func TestDivisionSequencesAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	// operand favours the ends of the exponent's range, and fractions with few bits.
	operand := func(width int) uint64 {
		fraction := fractionBits(width)
		top := uint64(1)<<(width-1-fraction) - 1
		exponent := []uint64{random.Uint64N(top + 1), random.Uint64N(4), top - random.Uint64N(4), top / 2}[random.IntN(4)]
		return random.Uint64N(2)<<(width-1) | exponent<<fraction | random.Uint64()<<random.IntN(fraction+1)&lowBits(uint64(fraction))>>(random.IntN(2)*random.IntN(fraction))
	}
	for range 20_000 {
		x, y := operand(32), operand(32)
		got, err := shade("gfx900", divide32, uint32(x), uint32(y))
		if want := float32(decode(32, x)) / float32(decode(32, y)); err != nil || fmt.Sprint(float32(decode(32, got))) != fmt.Sprint(want) {
			t.Fatalf("%#x / %#x gives %#x, not %#x: %v", x, y, uint32(got), math.Float32bits(want), err)
		}
		x, y = operand(64), operand(64)
		got, err = shade("gfx900", divide64, uint32(x), uint32(x>>32), uint32(y), uint32(y>>32))
		if want := decode(64, x) / decode(64, y); err != nil || fmt.Sprint(decode(64, got)) != fmt.Sprint(want) {
			t.Fatalf("%#x / %#x gives %#x, not %#x: %v", x, y, got, math.Float64bits(want), err)
		}
	}
}

func FuzzRun(f *testing.F) {
	kernel, err := os.ReadFile("../../testdata/kernel.s")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(kernel))
	f.Add("k:\n" + strings.ReplaceAll(divide32, " / ", "\n"))
	for _, c := range operandCases(f)["gfx900"] {
		f.Add("k:\n" + c.line)
	}
	f.Fuzz(runEverywhere)
}
