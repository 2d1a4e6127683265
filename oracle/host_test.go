package oracle_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// This file gives the dx.op functions bodies, so that lli can run DXIL.

var foreignLines = regexp.MustCompile(`(?m)^(target|declare|!).*\n`)

// hosted returns DXIL as a program that runs its threads in turn, and writes its buffers.
func hosted(m *ir.Module, entry string, input interp.Input) string {
	var program, before, each, after strings.Builder
	program.WriteString(foreignLines.ReplaceAllString(string(text.Append(nil, m)), ""))
	var table []string
	for i, buffer := range input.Buffers {
		t, data := fmt.Sprintf("[%d x i8]", len(buffer.Data)), string(ir.AppendQuoted(nil, string(buffer.Data)))
		fmt.Fprintf(&program, "@buffer%d = global %s c%s\n", i, t, data)
		table = append(table, fmt.Sprintf("i8* bitcast (%s* @buffer%d to i8*)", t, i))
		fmt.Fprintf(&after, "call i64 @write(i32 1, %s, i64 %d)\n", table[i], len(buffer.Data))
	}
	fmt.Fprintf(&program, "@buffers = global [%d x i8*] [%s]\n", len(table), strings.Join(table, ", "))
	for i, g := range m.Globals() { // each thread has its own
		fmt.Fprintf(&before, "%%first%d = load %s, %[2]s* @%s\n", i, g.ValueType(), g.Name())
		if g.Kind() == ir.GlobalVariable {
			fmt.Fprintf(&each, "store %s %%first%d, %[1]s* @%[3]s\n", g.ValueType(), i, g.Name())
		}
	}
	declared := map[string]bool{}
	for _, f := range m.Funcs() {
		if f.IsDecl() {
			program.WriteString(hostBody(m, f, len(table), declared))
		}
	}
	return program.String() + fmt.Sprintf(hostDriver, &before, &each, entry, input.Items, &after)
}

const hostDriver = `
@thread = global i32 0
declare i64 @write(i32, i8*, i64)
define i32 @main() {
start:
  %sbr label %%loop
loop:
  %%n = load i32, i32* @thread
  %scall void @%s()
  %%next = add i32 %%n, 1
  store i32 %%next, i32* @thread
  %%more = icmp ult i32 %%next, %d
  br i1 %%more, label %%loop, label %%end
end:
  %sret i32 0
}

; The host's C library returns a half in another register than LLVM 14 expects.
; Rounding to odd on the way keeps this from rounding twice.
define i16 @__truncdfhf2(double %%x) {
  %%bits = bitcast double %%x to i64
  %%low = and i64 %%bits, 536870911
  %%sticky = add i64 %%low, 536870911
  %%marked = or i64 %%bits, %%sticky
  %%kept = and i64 %%marked, -536870912
  %%short = bitcast i64 %%kept to double
  %%single = fptrunc double %%short to float
  %%slot = alloca float
  store volatile float %%single, float* %%slot
  %%again = load volatile float, float* %%slot
  %%h = fptrunc float %%again to half
  %%r = bitcast half %%h to i16
  ret i16 %%r
}
`

// hostSteps computes each opcode from %1, %2 and %3, which have the type T, of W bits.
// The last step is the result. NAME(...) calls llvm.NAME, overloaded on T.
var hostSteps = map[uint64]string{
	6: "fabs(T %1)", 7: "%a = maxnum(T %1, T 0.0); minnum(T %a, T 1.0)",
	8: "fcmp uno T %1, 0.0", 9: "%a = fabs(T %1); fcmp oeq T %a, 0x7FF0000000000000",
	22: "%a = floor(T %1); fsub T %1, %a", 24: "sqrt(T %1)", 26: "rint(T %1)", 27: "floor(T %1)", 28: "ceil(T %1)", 29: "trunc(T %1)",
	30: "bitreverse(T %1)", 31: "%n = ctpop(T %1); %x = add T 1, 0; " + asCount,
	32: "%n = cttz(T %1, i1 false); %x = add T %1, 0; " + asCount, 33: "%n = ctlz(T %1, i1 false); %x = add T %1, 0; " + asCount,
	34: "%s = ashr T %1, W; %x = xor T %1, %s; %n = ctlz(T %x, i1 false); " + asCount,
	35: "maxnum(T %1, T %2)", 36: "minnum(T %1, T %2)", 37: "smax(T %1, T %2)", 38: "smin(T %1, T %2)", 39: "umax(T %1, T %2)", 40: "umin(T %1, T %2)",
	46: "%a = fmul T %1, %2; fadd T %a, %3", 47: "fma(T %1, T %2, T %3)", 48: "%a = mul T %1, %2; add T %a, %3", 49: "%a = mul T %1, %2; add T %a, %3",
	93: "load i32, i32* @thread", 95: "load i32, i32* @thread", 96: "load i32, i32* @thread",
}

const asCount = "%z = icmp eq T %x, 0; %w = zext T %n to i128; %c = trunc i128 %w to i32; select i1 %z, i32 -1, i32 %c"

var (
	hostCall  = regexp.MustCompile(`(\w+)\((.*)\)`)
	hostLocal = regexp.MustCompile(`%([a-z])\b`)
	hostValue = regexp.MustCompile(` (%\w+|[\d.]+|false)`)
)

// hostBody defines a dx.op function. A handle is the number of its buffer, and above that its stride.
func hostBody(m *ir.Module, f *ir.Func, buffers int, declared map[string]bool) string {
	var params []string
	for _, t := range f.ValueType().Params() {
		params = append(params, t.String())
	}
	var body strings.Builder
	fmt.Fprintf(&body, "define %s @%s(%s) alwaysinline {\nstart:\n", f.Result(), f.Name(), strings.Join(params, ", "))
	class := strings.Split(f.Name(), ".")[2]
	if resource := hostResource(m, f, class, buffers); resource != "" {
		return body.String() + resource + "\n}\n"
	}
	operand, cases, declarations := f.ValueType().Params()[len(params)-1], "", ""
	var arms strings.Builder
	for _, code := range opcodesOf(m, f) {
		cases += fmt.Sprintf(" i32 %d, label %%op%[1]d", code)
		steps := strings.NewReplacer("T", operand.String(), "W", strconv.Itoa(operand.Bits()-1)).Replace(hostSteps[code])
		if steps = "%r = " + steps; strings.Contains(steps, ";") {
			last := strings.LastIndex(steps, ";") + 2
			steps = steps[len("%r = "):last] + "%r = " + steps[last:]
		}
		fmt.Fprintf(&arms, "op%d:\n", code)
		for step := range strings.SplitSeq(hostLocal.ReplaceAllString(steps, fmt.Sprintf("%%${1}%d", code)), "; ") {
			step = hostCall.ReplaceAllString(step, "call "+operand.String()+" @llvm.$1."+operand.Mangled()+"($2)")
			if _, call, ok := strings.Cut(step, "call"); ok && !declared[hostValue.ReplaceAllString(call, "")] {
				declared[hostValue.ReplaceAllString(call, "")] = true
				declarations += "declare" + hostValue.ReplaceAllString(call, "") + "\n"
			}
			arms.WriteString(step + "\n")
		}
		fmt.Fprintf(&arms, "ret %s %%r%d\n", f.Result(), code)
	}
	return declarations + body.String() + "switch i32 %0, label %other [" + cases + "]\nother:\nunreachable\n" + arms.String() + "}\n"
}

func opcodesOf(m *ir.Module, f *ir.Func) (codes []uint64) {
	seen := map[uint64]bool{}
	for v := range m.Funcs()[0].Instrs() {
		if v.Callee() == f.Name() && !seen[v.Arg(1).Uint()] {
			seen[v.Arg(1).Uint()], codes = true, append(codes, v.Arg(1).Uint())
		}
	}
	return codes
}

const (
	asHandle = `
%q = inttoptr i32 %bits to i8*
%h = insertvalue %dx.types.Handle undef, i8* %q, 0
ret %dx.types.Handle %h`
	// The SRVs follow eight UAVs.
	bufferNumber = `%isUAV = zext i8 CLASS to i32
%base = mul i32 %isUAV, -8
%first = add i32 %base, 8
%buffer = add i32 %first, REGISTER
`
	handleBits = `%handle = extractvalue %dx.types.Handle %1, 0
%old = ptrtoint i8* %handle to i32
`
	address = handleBits + `%buffer = and i32 %old, 255
%stride = lshr i32 %old, 8
%raw = icmp eq i32 %stride, 0
%element = mul i32 %2, %stride
%member = add i32 %element, %3
%offset = select i1 %raw, i32 %2, i32 %member
%entry = getelementptr [N x i8*], [N x i8*]* @buffers, i32 0, i32 %buffer
%start0 = load i8*, i8** %entry
%bytes = getelementptr i8, i8* %start0, i32 %offset
%p = bitcast i8* %bytes to T*
`
)

// hostResource returns the body of an operation on resources, or "".
func hostResource(m *ir.Module, f *ir.Func, class string, buffers int) string {
	var body, t string
	switch class {
	case "createHandle":
		body = strings.NewReplacer("CLASS", "%1", "REGISTER", "%3").Replace(bufferNumber) + "%bits0 = add i32 %buffer, 0\n"
		n := 0
		for _, node := range m.Nodes() { // a structured UAV's record ends in its stride
			if fields := node.Fields(); len(fields) == 11 && m.Node(fields[10]) != nil {
				body += fmt.Sprintf("%%is%d = icmp eq i32 %%buffer, %d\n%%bits%d = select i1 %%is%[1]d, i32 %[4]d, i32 %%bits%[1]d\n",
					n, fields[4].Const().Uint(), n+1, m.Node(fields[10]).Fields()[1].Const().Uint()<<8|fields[4].Const().Uint())
				n++
			}
		}
		body += fmt.Sprintf("%%bits = add i32 %%bits%d, 0", n) + asHandle
	case "createHandleFromBinding":
		body = "%class = extractvalue %dx.types.ResBind %1, 3\n" +
			strings.NewReplacer("CLASS", "%class", "REGISTER", "%2", "%buffer", "%bits").Replace(bufferNumber) + asHandle
	case "annotateHandle":
		body = handleBits + "%stride = extractvalue %dx.types.ResourceProperties %2, 1\n%high = shl i32 %stride, 8\n%bits = or i32 %old, %high" + asHandle
	case "rawBufferLoad":
		t, body = f.Result().Member(0).String(), address+"%r0 = insertvalue R undef, i32 1, 4\n"
		for i := range 4 { // past the end it reads the first component again
			body += fmt.Sprintf("%%on%d = icmp uge i8 %%4, %d\n%%i%[1]d = select i1 %%on%[1]d, i32 %[1]d, i32 0\n%%p%[1]d = getelementptr T, T* %%p, i32 %%i%[1]d\n"+
				"%%v%[1]d = load T, T* %%p%[1]d, align 2\n%%r%[3]d = insertvalue R %%r%[1]d, T %%v%[1]d, %[1]d\n", i, 1<<i, i+1)
		}
		body = strings.ReplaceAll(body+"ret R %r4", " R ", " "+f.Result().String()+" ")
	case "rawBufferStore":
		t, body = f.ValueType().Params()[4].String(), address
		for i := range 4 {
			body += fmt.Sprintf("%%on%d = icmp uge i8 %%8, %d\nbr i1 %%on%[1]d, label %%do%[1]d, label %%end\ndo%[1]d:\n"+
				"%%p%[1]d = getelementptr T, T* %%p, i32 %[1]d\nstore T %%%[3]d, T* %%p%[1]d, align 2\n", i, 1<<i, i+4)
		}
		body += "br label %end\nend:\nret void"
	}
	return strings.NewReplacer("[N ", fmt.Sprintf("[%d ", buffers), " T", " "+t).Replace(body)
}
