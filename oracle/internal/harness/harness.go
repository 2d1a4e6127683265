// Package harness wraps a function in a @main that calls it on one input, and
// looks at what it returns and leaves in memory.
package harness

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Harness is a module with the text of one call.
type Harness struct {
	module  *ir.Module
	typed   bool
	buffers []object
	globals string
	call    string
	probes  []probe
}

// object is memory that the caller can see, from offset on.
type object struct {
	name, label  string
	t            *ir.Type
	offset, size uint64
}

// bufferAlign is above what any parameter asks for.
const bufferAlign = 256

// New prepares a call of a function that a module defines. With typed, pointers
// have types even if the module has none to tell by.
func New(m *ir.Module, entry string, input interp.Input, typed bool) (*Harness, error) {
	if i := slices.IndexFunc(m.Globals(), func(g *ir.Global) bool { return g.Init() == nil }); i >= 0 {
		return nil, fmt.Errorf("the case only declares @%s, so it cannot be linked", m.Globals()[i].Name())
	}
	h, f := &Harness{module: m.Clone(), typed: typed}, m.Func(entry)
	if h.module.Symbol("main") != nil {
		makeRoomForMain(h.module)
	}
	if entry == "main" {
		entry = renamedMain
	}
	for i, b := range input.Buffers {
		h.addBuffer(i, b)
	}
	var args []string
	for i, param := range f.Params() {
		lanes := input.Lanes(interp.ParamName(f, i))
		args = append(args, h.constant(param.Type(), &lanes))
	}
	h.call = strings.Join(strings.Fields("call "+f.CallAttrs().Conv), " ")
	h.call += fmt.Sprintf(" %s %s(%s) noinline\n", f.Result(), symbol(entry), strings.Join(args, ", "))
	if f.Result() != ir.Void {
		h.call = "%result = " + h.call
		h.probeResult(probe{label: "the result", value: "%result"}, f.Result())
	}
	h.probeMemory()
	if h.probes == nil { // the call itself may go wrong
		h.probes = []probe{{label: "the call", value: "0"}}
	}
	return h, nil
}

const renamedMain = "irsift.main"

// makeRoomForMain renames @main. A module that refers to it is then invalid, and refused later.
func makeRoomForMain(m *ir.Module) {
	s := m.Symbol("main")
	s.SetRef(ir.GlobalRef(renamedMain, s.Ref().Type()))
	m.SetFuncs(slices.Clone(m.Funcs()))
}

func symbol(name string) string { return string(ir.AppendName([]byte("@"), name)) }

func (h *Harness) pointerTo(t *ir.Type) *ir.Type {
	if h.typed {
		return ir.PointerType(t, 0)
	}
	return h.module.PointerTo(t, 0)
}

func (h *Harness) addBuffer(i int, b interp.Buffer) {
	skew := b.Skew % bufferAlign
	data := append(make([]byte, skew), b.Data...)
	o := object{"@buffer." + strconv.Itoa(i), "buffer " + strconv.Itoa(i), ir.ArrayType(uint64(len(data)), ir.I8), uint64(skew), uint64(len(b.Data))}
	contents, kind := string(ir.AppendQuoted([]byte("c"), string(data))), "global"
	if b.Poison != nil {
		bytes := make([]string, len(data))
		for at, value := range data {
			bytes[at] = fmt.Sprint("i8 ", value)
		}
		for _, at := range b.Poison {
			bytes[skew+at] = "i8 poison"
		}
		contents = "[" + strings.Join(bytes, ", ") + "]"
	}
	if b.Constant {
		kind = "constant"
	}
	h.buffers = append(h.buffers, o)
	h.globals += fmt.Sprintf("%s = %s %s %s, align %d\n", o.name, kind, o.t, contents, bufferAlign)
}

// address returns a constant pointer of type t into an object, with its type.
func (h *Harness) address(o object, offset uint64, t *ir.Type) string {
	base, bytes := fmt.Sprint(h.pointerTo(o.t), " ", o.name), h.pointerTo(ir.I8)
	if bytes.Elem() != nil {
		base = fmt.Sprintf("%s bitcast (%s to %[1]s)", bytes, base)
	}
	if offset += o.offset; offset != 0 {
		base = fmt.Sprintf("%s getelementptr (i8, %s, i64 %d)", bytes, base, int64(offset))
	}
	switch {
	case t.AddrSpace() != 0:
		return fmt.Sprintf("%s addrspacecast (%s to %[1]s)", t, base)
	case t != bytes:
		return fmt.Sprintf("%s bitcast (%s to %[1]s)", t, base)
	}
	return base
}

// constant takes the lanes of an argument, and returns it with its type.
func (h *Harness) constant(t *ir.Type, lanes *[]interp.Lane) string {
	if t.IsVector() || t.IsAggregate() {
		members := make([]string, t.Len())
		for i := range members {
			members[i] = h.constant(t.Member(i), lanes)
		}
		form := "%s [%s]"
		if t.IsVector() {
			form = "%s <%s>"
		} else if t.Kind() == ir.KindStruct && t.IsPacked() {
			form = "%s <{%s}>"
		} else if t.Kind() == ir.KindStruct {
			form = "%s {%s}"
		}
		return fmt.Sprintf(form, t, strings.Join(members, ", "))
	}
	var lane interp.Lane
	if len(*lanes) > 0 {
		lane, *lanes = (*lanes)[0], (*lanes)[1:]
	}
	switch {
	case lane.Kind == interp.Poison:
		return text.Constant(ir.Poison(t))
	case lane.Kind == interp.Undef:
		return text.Constant(ir.Undef(t))
	case t.IsPointer() && lane.Kind == interp.Pointer:
		return h.address(h.buffers[lane.Buffer], lane.Bits, t)
	case t.IsPointer():
		return fmt.Sprintf("%s inttoptr (i64 %d to %[1]s)", t, int64(lane.Bits))
	case lane.Wide != nil:
		return text.Constant(ir.ConstBig(t, lane.Wide))
	}
	return text.Constant(ir.ConstBig(t, new(big.Int).SetUint64(lane.Bits)))
}

// program returns the module with a @main, which no optimiser touches.
func (h *Harness) program(globals, body string) string {
	return text.Print(h.module) + h.globals + globals + "define i32 @main() noinline optnone {\n" + h.call + body + "}\n"
}

// Observe returns the value of each probe, or nil for one that has none. Bits that
// depend on a free choice are arbitrary.
func (h *Harness) Observe(mode interp.Mode, steps int64) []*ir.Value {
	var body strings.Builder
	for i, p := range h.probes {
		body.WriteString(p.code("seen" + strconv.Itoa(i)))
	}
	values := make([]*ir.Value, len(h.probes))
	m, err := text.Source{Text: h.program("", body.String()+"ret i32 0\n")}.Parse()
	if err != nil || verify.Module(m) != nil {
		return values
	}
	outcome := interp.Load(m, mode).Run(m.Func("main"), interp.Input{}, interp.Options{Steps: steps + int64(body.Len()), Trace: true})
	for v := range m.Func("main").Instrs() {
		if i, err := strconv.Atoi(strings.TrimPrefix(v.Name(), "seen")); err == nil && outcome.Finished() {
			values[i] = outcome.Constant(v)
		}
	}
	return values
}

// Check returns a program that prints what a probe sees, and fails unless that is want.
func (h *Harness) Check(i int, want uint64) string {
	p, bytes := h.probes[i], h.pointerTo(ir.I8)
	format := fmt.Sprintf("%s: wanted 0x%x, got 0x%%llx\n\x00", strings.ReplaceAll(p.label, "%", "%%"), want)
	message := object{name: "@irsift.message", t: ir.ArrayType(uint64(len(format)), ir.I8)}
	globals := fmt.Sprintf("%s = private constant %s %s\n", message.name, message.t, ir.AppendQuoted([]byte("c"), format))
	if h.module.Func("printf") == nil {
		globals += fmt.Sprintf("declare i32 @printf(%s, ...)\n", bytes)
	}
	return h.program(globals, p.code("got")+fmt.Sprintf(`%%printed = call i32 (%s, ...) @printf(%s, i64 %%got)
%%wrong = icmp ne i64 %%got, %d
%%status = zext i1 %%wrong to i32
ret i32 %%status
`, bytes, h.address(message, 0, bytes), int64(want)))
}
