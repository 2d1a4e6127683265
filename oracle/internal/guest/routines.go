package guest

import (
	"fmt"
	"slices"
	"strings"
)

// This file has the routines that backends call by the names of libgcc, libm and Arm's EABI.
// Each widens its operands, calls a function of arithmetic.ll, and narrows the result.

// number is the type of an operand or a result.
type number struct {
	name string // in IR
	bits int
	// mode is libgcc's name for it. letter is that of Arm's EABI, if that has one.
	mode, letter string
	// format has a float's bits of fraction and of exponent, as arguments.
	format string
	signed bool
	// passedAs, if not empty, is the type that carries it.
	passedAs string
}

var (
	half     = number{name: "half", bits: 16, mode: "hf", letter: "h", format: "i32 10, i32 5"}
	bfloat   = number{name: "bfloat", bits: 16, mode: "bf", format: "i32 7, i32 8"}
	single   = number{name: "float", bits: 32, mode: "sf", letter: "f", format: "i32 23, i32 8"}
	double   = number{name: "double", bits: 64, mode: "df", letter: "d", format: "i32 52, i32 11"}
	quad     = number{name: "fp128", bits: 128, mode: "tf", format: "i32 112, i32 15"}
	integers = []number{{name: "i32", bits: 32, mode: "si", letter: "i"}, {name: "i64", bits: 64, mode: "di", letter: "l"}, {name: "i128", bits: 128, mode: "ti"}}
	cInt     = integers[0].withSign()
	// intPointer goes to arithmetic.ll as it is.
	intPointer = number{name: "i32*"}
)

func (n number) withSign() number {
	n.signed = true
	return n
}

func (n number) asInteger() number {
	n.passedAs = fmt.Sprint("i", n.bits)
	return n
}

func (n number) carrier() string {
	if n.passedAs != "" {
		return n.passedAs
	}
	return n.name
}

// suffix is as in the name of an intrinsic.
func (n number) suffix() string {
	if n.format == "" {
		return n.name
	}
	return fmt.Sprint("f", n.bits)
}

// operation is what some routines do.
type operation struct {
	result   number
	operands []number
	// core is the function of arithmetic.ll, and constants are its arguments after the operands.
	core, constants string
	// meaning, if not empty, is an instruction on %a0, %a1 and %a2, or the name of an intrinsic.
	meaning string
	// answer, if not empty, is the type of that instruction, where the routine's is another.
	answer string
}

const eabi = "__aeabi_"

// convention returns that of a routine. Arm's own take floats in integer registers, whatever other functions do.
func convention(name string) string {
	if strings.HasPrefix(name, eabi) || strings.HasPrefix(name, "arm:") {
		return "arm_aapcscc "
	}
	return ""
}

// widen returns the parameters of a routine, the instructions that widen them, and the core's arguments.
func (o operation) widen() (params, code, args string) {
	var declared, passed []string
	for i, n := range o.operands {
		declared = append(declared, fmt.Sprintf("%s %%a%d", n.carrier(), i))
		if n == intPointer {
			passed = append(passed, declared[i])
			continue
		}
		extend := map[bool]string{false: "zext", true: "sext"}[n.signed]
		code += fmt.Sprintf("  %%b%d = bitcast %s to i%d\n  %%w%[1]d = %[4]s i%[3]d %%b%[1]d to i256\n", i, declared[i], n.bits, extend)
		passed = append(passed, fmt.Sprint("i256 %w", i))
	}
	return strings.Join(declared, ", "), code, strings.TrimSuffix(strings.Join(passed, ", ")+", "+o.constants, ", ")
}

// define adds a routine under each name.
func (l library) define(o operation, names ...string) {
	params, code, args := o.widen()
	code += fmt.Sprintf("  %%wide = call i256 @irsift.%s(%s)\n  %%bits = trunc i256 %%wide to i%d\n", o.core, args, o.result.bits)
	code += fmt.Sprintf("  %%r = bitcast i%d %%bits to %s\n  ret %[2]s %%r\n", o.result.bits, o.result.carrier())
	extension := map[string]string{"i16": "zeroext ", "i32": "signext "}[o.result.carrier()]
	for _, name := range names {
		header := fmt.Sprintf("define weak %s%s%s @%s(%s) {\n", convention(name), extension, o.result.carrier(), strings.TrimPrefix(name, "arm:"), params)
		l.add(header+code+"}\n", o.function())
	}
}

// function returns a module whose @f does the operation as a program would.
func (o operation) function() string {
	if o.meaning == "" {
		return ""
	}
	var params []string
	for i, n := range o.operands {
		params = append(params, fmt.Sprintf("%s %%a%d", n.name, i))
	}
	result, list, instruction, declaration := o.result.name, strings.Join(params, ", "), o.meaning, ""
	if o.answer != "" {
		result = o.answer
	}
	if strings.HasPrefix(instruction, "llvm.") {
		callee := fmt.Sprintf("%s @%s(%s)", result, instruction, list)
		instruction, declaration = "call "+callee, "declare "+callee+"\n"
	}
	return fmt.Sprintf("%sdefine %s @f(%s) {\n  %%r = %s\n  ret %[2]s %%r\n}\n", declaration, result, list, instruction)
}

func binary(opcode string, n number) string { return opcode + " " + n.name + " %a0, %a1" }

func cast(opcode string, from, to number) string {
	return opcode + " " + from.name + " %a0 to " + to.name
}

func (l library) addIntegers() {
	for _, n := range integers {
		s := n.withSign()
		for _, row := range []struct {
			name, opcode, core string
			n                  number
		}{{"mul", "mul", "mul", n}, {"div", "sdiv", "div", s}, {"udiv", "udiv", "div", n}, {"mod", "srem", "rem", s}, {"umod", "urem", "rem", n}} {
			l.define(operation{result: n, operands: []number{row.n, row.n}, core: row.core, meaning: binary(row.opcode, n)}, "__"+row.name+n.mode+"3")
		}
		l.define(operation{result: n, operands: []number{s, s, intPointer}, core: "checkedMul", constants: fmt.Sprint("i32 ", n.bits)}, "__mulo"+n.mode+"4")
		l.define(operation{result: cInt, operands: []number{n}, core: "leadingZeros", constants: fmt.Sprint("i32 ", n.bits)}, "__clz"+n.mode+"2")
		l.define(operation{result: cInt, operands: []number{n}, core: "ones"}, "__popcount"+n.mode+"2")
		for _, row := range [][3]string{{"ashl", "shl", "zext"}, {"lshr", "lshr", "zext"}, {"ashr", "ashr", "sext"}} {
			l.addShift("__"+row[0]+n.mode+"3", row[1], row[2], n)
		}
	}
	word, long := integers[0], integers[1]
	l.addShift(eabi+"llsl", "shl", "zext", long)
	l.addShift(eabi+"llsr", "lshr", "zext", long)
	l.addShift(eabi+"lasr", "ashr", "sext", long)
	l.define(operation{result: long, operands: []number{long, long}, core: "mul", meaning: binary("mul", long)}, eabi+"lmul")
	l.define(operation{result: word, operands: []number{cInt, cInt}, core: "div", meaning: binary("sdiv", word)}, eabi+"idiv")
	l.define(operation{result: word, operands: []number{word, word}, core: "div", meaning: binary("udiv", word)}, eabi+"uidiv")
	for _, n := range []number{word, long} {
		l.addDivMod(eabi+n.letter+"divmod", "srem", n.withSign())
		l.addDivMod(eabi+"u"+n.letter+"divmod", "urem", n)
	}
}

func (l library) addShift(name, core, extend string, n number) {
	const text = `define weak %s%s @%s(%[2]s %%x, i32 %%n) {
  %%w = %[4]s %[2]s %%x to i256
  %%count = and i32 %%n, 255
  %%wide = call i256 @irsift.%[5]s(i256 %%w, i32 %%count)
  %%r = trunc i256 %%wide to %[2]s
  ret %[2]s %%r
}
`
	l.add(fmt.Sprintf(text, convention(name), n.name, name, extend, core), operation{result: n, operands: []number{n, n}, meaning: binary(core, n)}.function())
}

// addDivMod is for Arm, which returns a quotient and a remainder together.
func (l library) addDivMod(name, opcode string, n number) {
	const text = `define weak arm_aapcscc { %s, %[1]s } @%s(%s) {
%s  %%wideQ = call i256 @irsift.div(%s)
  %%wideR = call i256 @irsift.rem(%[5]s)
  %%q = trunc i256 %%wideQ to %[1]s
  %%r = trunc i256 %%wideR to %[1]s
  %%first = insertvalue { %[1]s, %[1]s } zeroinitializer, %[1]s %%q, 0
  %%both = insertvalue { %[1]s, %[1]s } %%first, %[1]s %%r, 1
  ret { %[1]s, %[1]s } %%both
}
`
	o := operation{result: n, operands: []number{n, n}, meaning: binary(opcode, n)}
	params, code, args := o.widen()
	l.add(fmt.Sprintf(text, n.name, name, params, code, args), o.function())
}

// halvesInVectors is the release from which x86 passes a half to these routines as it does to others.
const halvesInVectors = 15

func (l library) addFloats(t Target) {
	// PowerPC's tf is a pair of doubles, and it calls fp128 kf.
	wide, narrow := quad, []number{half, bfloat}
	if t.QuadIsKF {
		wide.mode = "kf"
	}
	if t.HalfIsInteger || t.Dialect < halvesInVectors {
		narrow = []number{half.asInteger(), bfloat.asInteger()}
	}
	computed := []number{single, double, wide}
	for i, f := range computed {
		l.addArithmetic(f)
		l.addIntegerConversions(f)
		for _, from := range slices.Concat(narrow, computed[:i]) {
			l.define(conversion("fpext", from, f), "__extend"+from.mode+f.mode+"2")
			l.define(conversion("fptrunc", f, from), "__trunc"+f.mode+from.mode+"2")
		}
	}
	l.addIntegerConversions(narrow[0])
	bits, gnu := half.asInteger(), map[bool]string{true: "arm:"}[t.IsEABI]
	l.define(conversion("fpext", bits, single), gnu+"__gnu_h2f_ieee", eabi+"h2f")
	l.define(conversion("fptrunc", single, bits), gnu+"__gnu_f2h_ieee", eabi+"f2h")
	l.define(conversion("fptrunc", double, bits), eabi+"d2h")
	l.define(conversion("fpext", single, double), eabi+"f2d")
	l.define(conversion("fptrunc", double, single), eabi+"d2f")
	l.addMaths(single, "f")
	l.addMaths(double, "")
	l.addMaths(quad, "f128")
	if t.LongDoubleIsQuad {
		l.addMaths(quad, "l")
	}
}

func conversion(opcode string, from, to number) operation {
	return operation{result: to, operands: []number{from}, core: "convert", constants: from.format + ", " + to.format, meaning: cast(opcode, from, to)}
}

// eabiName returns no name if one of the types has no letter.
func eabiName(name string, types ...number) []string {
	if slices.ContainsFunc(types, func(n number) bool { return n.letter == "" || n.bits == 16 }) {
		return nil
	}
	return []string{eabi + name}
}

// comparisons has what each routine returns for less, equal, greater and unordered.
var comparisons = []struct{ predicate, gcc, gccAnswers, arm, armAnswers string }{
	{"oeq", "eq", "-1 0 1 1", "eq", "0 1 0 0"}, {"une", "ne", "-1 0 1 1", "", ""}, {"uno", "unord", "0 0 0 1", "un", "0 0 0 1"},
	{"olt", "lt", "-1 0 1 1", "lt", "1 0 0 0"}, {"ole", "le", "-1 0 1 1", "le", "1 1 0 0"},
	{"ogt", "gt", "-1 0 1 -1", "gt", "0 0 1 0"}, {"oge", "ge", "-1 0 1 -1", "ge", "0 1 1 0"},
}

// constants returns numbers as arguments that follow others.
func constants(numbers string) string {
	return ", i32 " + strings.Join(strings.Fields(numbers), ", i32 ")
}

func (l library) addArithmetic(f number) {
	for _, name := range []string{"add", "sub", "mul", "div"} {
		o := operation{result: f, operands: []number{f, f}, core: "f" + name, constants: f.format, meaning: binary("f"+name, f)}
		l.define(o, append(eabiName(f.letter+name, f), "__"+name+f.mode+"3")...)
	}
	for _, c := range comparisons {
		o := operation{result: cInt, operands: []number{f, f}, core: "compare", constants: f.format + constants(c.gccAnswers), meaning: binary("fcmp "+c.predicate, f), answer: "i1"}
		if l.define(o, "__"+c.gcc+f.mode+"2"); c.arm != "" {
			o.constants = f.format + constants(c.armAnswers)
			l.define(o, eabiName(f.letter+"cmp"+c.arm, f)...)
		}
	}
}

func (l library) addIntegerConversions(f number) {
	for _, n := range integers {
		for _, sign := range []struct {
			opcode, fix, float, arm string
			n                       number
		}{{"si", "", "", "", n.withSign()}, {"ui", "uns", "un", "u", n}} {
			to := operation{result: n, operands: []number{f}, core: "toInt", constants: f.format + constants("0"), meaning: cast("fpto"+sign.opcode, f, n)}
			l.define(to, append(eabiName(f.letter+"2"+sign.arm+n.letter+"z", f, n), "__fix"+sign.fix+f.mode+n.mode)...)
			from := operation{result: f, operands: []number{sign.n}, core: "fromInt", constants: f.format, meaning: cast(sign.opcode+"tofp", n, f)}
			l.define(from, append(eabiName(sign.arm+n.letter+"2"+f.letter, f, n), "__float"+sign.float+n.mode+f.mode)...)
		}
	}
}

// maths lists the functions of libm that have one right answer.
var maths = []struct {
	name, intrinsic string
	operands        int
	core, constants string
}{
	{"sqrt", "sqrt", 1, "sqrt", ""}, {"fma", "fma", 3, "fma", ""},
	{"trunc", "trunc", 1, "whole", "0 0"}, {"floor", "floor", 1, "whole", "0 3"}, {"ceil", "ceil", 1, "whole", "3 0"}, {"round", "round", 1, "whole", "2 2"},
	{"rint", "rint", 1, "whole", "1 1"}, {"nearbyint", "nearbyint", 1, "whole", "1 1"}, {"roundeven", "roundeven", 1, "whole", "1 1"},
	{"fmin", "minnum", 2, "extreme", "0 1"}, {"fmax", "maxnum", 2, "extreme", "1 1"},
	{"fminimum", "minimum", 2, "extreme", "0 0"}, {"fmaximum", "maximum", 2, "extreme", "1 0"},
	{"fminimum_num", "minimumnum", 2, "extreme", "0 1"}, {"fmaximum_num", "maximumnum", 2, "extreme", "1 1"},
}

func (l library) addMaths(f number, suffix string) {
	for _, m := range maths {
		o := operation{result: f, operands: slices.Repeat([]number{f}, m.operands), core: m.core, constants: f.format, meaning: "llvm." + m.intrinsic + "." + f.suffix()}
		if m.constants != "" {
			o.constants += constants(m.constants)
		}
		l.define(o, m.name+suffix)
	}
	l.define(operation{result: f, operands: []number{f, f}, core: "frem", constants: f.format, meaning: binary("frem", f)}, "fmod"+suffix)
	l.define(operation{result: f, operands: []number{f, intPointer}, core: "frexp", constants: f.format}, "frexp"+suffix)
	scale := operation{result: f, operands: []number{f, cInt}, core: "scale", constants: f.format + ", " + f.format, meaning: "llvm.ldexp." + f.suffix() + ".i32"}
	l.define(scale, "ldexp"+suffix, "scalbn"+suffix)
	// Where a long has 32 bits, it is returned where the low half of an i64 is not. So lround and lrint are left out.
	for name, way := range map[string]string{"llround": "2", "llrint": "1"} {
		l.define(operation{result: integers[1], operands: []number{f}, core: "toInt", constants: f.format + constants(way), meaning: "llvm." + name + ".i64." + f.suffix()}, name+suffix)
	}
}

func (l library) addMemoryOfARM() {
	const text = "define weak arm_aapcscc void @" + eabi + "%s(%s) {\n  call i8* @irsift.%s\n  ret void\n}\n"
	for _, align := range []string{"", "4", "8"} {
		for _, name := range []string{"memcpy", "memmove"} {
			l.add(fmt.Sprintf(text, name+align, "i8* %to, i8* %from, WORD %n", "memmove(i8* %to, i8* %from, WORD %n)"), "")
		}
		l.add(fmt.Sprintf(text, "memset"+align, "i8* %to, WORD %n, i32 %c", "memset(i8* %to, i32 %c, WORD %n)"), "")
		l.add(fmt.Sprintf(text, "memclr"+align, "i8* %to, WORD %n", "memset(i8* %to, i32 0, WORD %n)"), "")
	}
}
