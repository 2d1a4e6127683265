package driver

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/crash"
)

var irDump = regexp.MustCompile(`(?m)^\*\*\* IR Dump Before (.*) \(([\w.-]+)\) \*\*\*`)

// IRAfter takes the module from the start of the MIR that llc writes wherever it is stopped.
func (l *llc) IRAfter(ctx context.Context, job Job, pass string) (last *ir.Module) {
	const mirStart, mostRuns = "--- |", 4
	command, module := l.command.within(job.Timeout), text.Append(nil, job.Module)
	exit, _ := command.plus("-print-before-all").Run(ctx, module, false) // no such pass is an answer too
	dumps := irDump.FindAllStringSubmatch(string(exit.Stderr), -1)
	i := slices.IndexFunc(dumps, func(m []string) bool { return crash.PassName(m[1]) == pass || m[2] == pass })
	if i < 0 {
		return nil
	}
	for run := range mostRuns { // llc refuses to stop at one that there is not
		mir, err := command.plus("-stop-after="+MachinePass{Option: dumps[i][2], Instance: run}.point()).Output(ctx, module)
		rest, isMIR := strings.CutPrefix(string(mir), mirStart)
		embedded, _, _ := strings.Cut(rest, "\n...")
		m, parseErr := text.Source{Text: embedded}.Parse()
		if err != nil || parseErr != nil || !isMIR {
			break
		}
		last = withKernelArguments(m)
	}
	return last
}

// withKernelArguments undoes the one step of AMDGPU's that the interpreter cannot follow. A kernel that
// loads its arguments from their segment first stores them to a variable, which then stands for that.
func withKernelArguments(m *ir.Module) *ir.Module {
	const segmentSize, segmentAlign = 4096, 16
	for _, f := range m.Funcs() {
		var call *ir.Value
		for v := range f.Instrs() {
			v.SetAttachments(v.Attachments().Without("invariant.load", "amdgpu.uniform"))
			if v.Intrinsic() == "amdgcn.kernarg.segment.ptr" {
				call = v
			}
		}
		if call == nil {
			continue
		}
		bytes, segment := ir.ArrayType(segmentSize, ir.I8), ir.GlobalRef(f.Name()+".arguments", call.Type())
		variable := ir.NewGlobal(ir.GlobalVariable, segment, bytes, ir.Zero(bytes))
		variable.SetLinkage("internal")
		variable.SetOptions(ir.Attrs{{Name: "align", Form: ir.AttrNumber, Value: strconv.Itoa(segmentAlign)}})
		m.PutGlobal(variable)
		var stores []*ir.Value
		var offset uint64
		for _, p := range f.Params() {
			align := m.Layout().Align(p.Type())
			offset = (offset + align - 1) / align * align
			place := ir.GEP(ir.I8, 0, segment, ir.ConstInt(ir.I64, int64(offset)))
			stores, offset = append(stores, place, ir.Store(p, place, 1)), offset+m.Layout().Size(p.Type())
		}
		f.MapOperands(func(v *ir.Value) *ir.Value {
			if v == call {
				return segment
			}
			return v
		})
		call.Block().RemoveIf(func(v *ir.Value) bool { return v == call })
		f.Entry().Insert(0, stores...)
	}
	return m
}
