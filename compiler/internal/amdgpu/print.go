package amdgpu

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// Print returns the assembly of some functions, with the variables that they use.
func Print(funcs []*Func) string {
	var out []byte
	var globals []*ir.Global
	for i, f := range funcs {
		out = f.append(out, i)
		for _, g := range f.needs.globals {
			if !slices.Contains(globals, g) {
				globals = append(globals, g)
			}
		}
	}
	for _, g := range globals {
		out = appendVariable(out, g)
	}
	return string(out)
}

var plainSymbol = regexp.MustCompile(`^[A-Za-z_][\w.$]*$`)

// symbol refuses a name that would need quotes, or be read as a register.
func symbol(name string) string {
	if ir.IsUnnamed(name) {
		return "__unnamed_" + string(ir.AppendName(nil, name))
	}
	if strings.HasPrefix(name, ".") { // as clang's constants are
		name = "_" + name
	}
	if !plainSymbol.MatchString(name) {
		lower.Refuse("the name @", string(ir.AppendName(nil, name)))
	}
	return name
}

func (f *Func) append(out []byte, index int) []byte {
	const usualLine, directives = 36, 1024 // in bytes
	name := symbol(f.fn.Name())
	out = slices.Grow(out, usualLine*len(f.code)+directives)
	out = fmt.Appendf(out, "\t.text\n\t.globl %[1]s\n\t.p2align 8\n\t.type %[1]s,@function\n%[1]s:\n", name)
	targets := make([]bool, entryOf(len(f.blocks)))
	for _, in := range f.code {
		targets[in.label] = targets[in.label] || in.name != ""
	}
	prefix := ".LBB" + strconv.Itoa(index) + "_"
	for _, in := range f.code {
		switch {
		case in.name == toEpilog:
			out = append(out, "\t"+toEpilog+"\n"...)
		case in.name != "":
			if out = in.append(out); in.label != 0 {
				out = strconv.AppendInt(append(append(out, ' '), prefix...), int64(in.label), 10)
			}
			out = append(out, '\n')
		case targets[in.label]:
			out = append(strconv.AppendInt(append(out, prefix...), int64(in.label), 10), ":\n"...)
		}
	}
	return f.appendResources(fmt.Appendf(out, ".Lfunc_end%[2]d:\n\t.size %[1]s, .Lfunc_end%[2]d-%[1]s\n", name, index), name)
}

func (in instr) append(out []byte) []byte {
	out = append(append(out, '\t'), in.name...)
	for i, o := range in.operands {
		if i > 0 {
			out = append(out, ',')
		}
		out = o.append(append(out, ' '))
	}
	return append(out, in.modifiers...)
}

func (o operand) append(out []byte) []byte {
	if o.negated {
		out = append(out, '-')
	}
	switch {
	case o.kind == word:
		return append(out, o.text...)
	case o.isLiteral():
		return strconv.AppendUint(append(out, "0x"...), uint64(o.bits), 16)
	case o.kind == immediate:
		return strconv.AppendInt(out, int64(int32(o.bits)), 10)
	case o.count == 1:
		return strconv.AppendInt(append(out, "sv"[o.kind]), int64(o.first), 10)
	}
	out = strconv.AppendInt(append(out, "sv"[o.kind], '['), int64(o.first), 10)
	return append(strconv.AppendInt(append(out, ':'), int64(o.first+o.count-1), 10), ']')
}

// appendResources writes a kernel's descriptor. For a shader it writes the comments that llc does.
func (f *Func) appendResources(out []byte, name string) []byte {
	floatDenormals := keepsDenormals
	if f.flushesFloats() {
		floatDenormals = 0
	}
	if !f.isKernel() {
		return fmt.Appendf(out, "; NumSgprs: %d\n; NumVgprs: %d\n; ScratchSize: %d\n; FloatMode: %d\n; IeeeMode: 0\n; LDSByteSize: %d\n",
			f.used[sgpr], f.used[vgpr], f.needs.scratch, keepsDenormals<<6|floatDenormals<<4, f.needs.lds)
	}
	out = fmt.Appendf(out, "\t.section .rodata\n\t.p2align 6\n\t.amdhsa_kernel %s\n", name)
	for _, setting := range []struct {
		name  string
		value int
	}{
		{"group_segment_fixed_size", int(f.needs.lds)}, {"private_segment_fixed_size", int(f.needs.scratch)}, {"kernarg_size", int(f.needs.kernelArgs)},
		{"user_sgpr_private_segment_buffer", 1}, {"user_sgpr_kernarg_segment_ptr", 1}, {"user_sgpr_flat_scratch_init", 1},
		{"system_sgpr_workgroup_id_x", 1}, {"system_sgpr_workgroup_id_y", 1}, {"system_sgpr_workgroup_id_z", 1},
		{"system_sgpr_private_segment_wavefront_offset", 1}, {"system_vgpr_workitem_id", f.needs.itemIDs},
		{"next_free_vgpr", f.used[vgpr]}, {"next_free_sgpr", f.used[sgpr]},
		{"float_denorm_mode_32", floatDenormals}, {"float_denorm_mode_16_64", keepsDenormals},
		{"ieee_mode", 0}, // in which v_min and v_max pass over a signalling NaN too
	} {
		out = fmt.Appendf(out, "\t\t.amdhsa_%s %d\n", setting.name, setting.value)
	}
	return append(out, "\t.end_amdhsa_kernel\n"...)
}
