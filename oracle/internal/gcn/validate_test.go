package gcn

import (
	"fmt"
	"os"
	osexec "os/exec"
	"strings"
	"testing"
)

func ruleOf(v *Violation) string {
	if v == nil {
		return "ok"
	}
	return v.Rule
}

func tool(t *testing.T, name string, args ...string) *osexec.Cmd {
	t.Helper()
	if _, err := osexec.LookPath(name); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return osexec.Command(name, args...)
}

type operandCase struct{ rule, line string }

// operandCases returns the lines of testdata/operands.txt, by GPU.
func operandCases(t testing.TB) map[string][]operandCase {
	t.Helper()
	data, err := os.ReadFile("testdata/operands.txt")
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string][]operandCase{}
	for line := range strings.Lines(string(data)) {
		if fields := strings.SplitN(strings.TrimSpace(line), " | ", 3); len(fields) == 3 {
			for cpu := range strings.FieldsSeq(fields[0]) {
				cases["gfx"+cpu] = append(cases["gfx"+cpu], operandCase{fields[1], fields[2]})
			}
		}
	}
	if len(cases) != len(archs) {
		t.Fatalf("there are cases for %d GPUs", len(cases))
	}
	return cases
}

func TestOperandRules(t *testing.T) {
	for cpu, cases := range operandCases(t) {
		for _, c := range cases {
			m := Parse("s:\ns_mov_b32 m0, -1\n"+c.line, archs[cpu])
			if v := m.validate(Launch{Function: "s", Scalars: make([]uint32, 8)}); ruleOf(v) != c.rule || v == nil && m.decoded[1] == nil {
				t.Errorf("%s on %s: got %+v, want %s", c.line, cpu, v, c.rule)
			}
		}
	}
}

func TestAssemblerAgreesOnOperands(t *testing.T) {
	for cpu, cases := range operandCases(t) {
		var lines strings.Builder
		for _, c := range cases {
			lines.WriteString(c.line + "\n")
		}
		cmd := tool(t, "llvm-mc-22", "-triple=amdgcn", "-mcpu="+cpu)
		cmd.Stdin = strings.NewReader(lines.String())
		output, _ := cmd.CombinedOutput() // it fails, as some lines are wrong
		for i, c := range cases {
			if refused := strings.Contains(string(output), fmt.Sprintf("<stdin>:%d:", i+1)); refused == (c.rule == "ok") {
				t.Errorf("%s on %s is %q, but llvm-mc's refusal is %t", c.line, cpu, c.rule, refused)
			}
		}
	}
}

func TestFunctionRules(t *testing.T) {
	const (
		load   = "global_load_dword v0, v[2:3], off"
		define = "v_mov_b32_e32 v3, 0"
		kernel = " / .amdhsa_kernel s / .amdhsa_user_sgpr_private_segment_buffer 1 / .amdhsa_user_sgpr_dispatch_ptr 1 / .amdhsa_user_sgpr_kernarg_segment_ptr "
		callee = "s_add_u32 s0, s0, g@rel32@lo+4 / .Lfunc_end0: / g: / "
	)
	for _, c := range []struct{ cpu, rule, code string }{
		{"gfx900", UndefinedRead, load},
		{"gfx900", "ok", define + " / " + load},
		{"gfx900", UndefinedRead, "v_add_u32_e32 v3, 4, v9 / " + load},
		{"gfx900", "ok", "v_and_b32_e32 v3, 0, v9 / " + load},
		{"gfx900", "ok", "; implicit-def: $vgpr3_vgpr4 / " + load},
		{"gfx900", "ok", "s_cbranch_scc0 .LBB0_1 / " + define + " / .LBB0_1: / " + load},
		{"gfx900", UndefinedRead, "s_branch .LBB0_1 / " + define + " / .LBB0_1: / " + load},
		{"gfx900", "ok", ".LBB0_1: / " + load + " / " + define + " / s_cbranch_scc0 .LBB0_1"},
		{"gfx900", "ok", "v_unheard_of v3 / " + load},
		{"gfx900", "ok", "s_swappc_b64 s[30:31], s[0:1] / " + load},
		{"gfx900", "ok", "global_store_dword v[0:1], v9, off"},
		{"gfx900", "ok", "s_add_u32 s0, s0, s7 / buffer_load_dword v0, off, s[0:3], s7"},
		{"gfx900", UndefinedRead, "s_add_u32 s0, s0, s6 / buffer_load_dword v0, off, s[0:3], 0"},
		{"gfx900", UndefinedRead, "buffer_load_dword v0, off, s[0:3], s6"},
		{"gfx900", "ok", "ds_read_b32 v0, v0"},
		{"gfx810", UndefinedRead, "ds_read_b32 v0, v0"},
		{"gfx900", "ok", "s_load_dword s0, s[6:7], 0x0" + kernel + "1"},
		{"gfx900", UndefinedRead, "s_load_dword s0, s[6:7], 0x0" + kernel + "0"},
		{"gfx900", "ok", define + " / ; NumVgprs: 4"},
		{"gfx900", Undeclared, define + " / ; NumVgprs: 3"},
		{"gfx900", Undeclared, "s_mov_b32 s8, 0" + kernel + "1 / .amdhsa_next_free_sgpr 8"},
		{"gfx900", "ok", callee + load},
		{"gfx900", ruleClass, callee + "s_mov_b32 s0, v0"},
		{"gfx900", "ok", ".Lfunc_end0: / g: / s_mov_b32 s0, v0"},
	} {
		m := Parse("s:\n"+strings.ReplaceAll(c.code, " / ", "\n"), archs[c.cpu])
		if v := m.validate(Launch{Function: "s", Scalars: make([]uint32, 4), Vectors: [][]uint32{{0, 0, 0}}, OffsetRegister: 7}); ruleOf(v) != c.rule {
			t.Errorf("%s on %s: got %+v, want %s", c.code, c.cpu, v, c.rule)
		}
	}
}

func TestUndefInTheSourceIsNoViolation(t *testing.T) {
	for cpu, arch := range archs {
		for _, option := range []string{"-O0", "-O2", "-global-isel"} {
			output, err := tool(t, "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+cpu, option, "testdata/undef.ll", "-o", "-").Output()
			if err != nil {
				t.Fatal(err)
			}
			m := Parse(string(output), arch)
			for _, name := range []string{"pointers", "lanes", "descriptor", "paths"} {
				if v := m.validate(Launch{Function: name}); v != nil || m.Listing(name) == "" {
					t.Errorf("%s %s: %+v\n%s", cpu, option, v, m.Listing(name))
				}
			}
		}
	}
}

func FuzzValidate(f *testing.F) {
	for _, c := range operandCases(f)["gfx900"] {
		f.Add(".LBB0_1:\n" + c.line + "\ns_cbranch_scc0 .LBB0_1")
	}
	f.Fuzz(func(t *testing.T, code string) {
		for _, arch := range archs {
			if v := Parse("s:\n"+code, arch).validate(Launch{Function: "s"}); v != nil && !strings.Contains(code, v.Instruction) {
				t.Fatalf("%+v names no instruction", v)
			}
		}
	})
}
