package ir

// Op says what a [Value] is or does. The numbers may change between releases.
type Op uint8

// The operations. Comments give the arguments; blocks follow a semicolon.
const (
	OpInvalid Op = iota
	OpParam

	OpInt
	OpFloat
	OpNull
	OpZero // zeroinitializer of a vector, aggregate or target type
	OpUndef
	OpPoison
	OpNone
	OpAggregate // members of a vector, array or struct
	OpSplat     // lane
	OpString    // Text holds the bytes
	OpGlobal    // Name is the symbol
	OpBlockAddress
	OpDSOLocalEquivalent
	OpNoCFI
	OpPtrAuth
	OpAsm       // Text is the code, Name the constraints
	OpMeta      // metadata as an operand
	OpMetaValue // a value wrapped as metadata
	OpArgList   // !DIArgList

	OpRet         // [value]
	OpBr          // [condition]; target, or true and false
	OpSwitch      // value, cases...; default, targets...
	OpIndirectBr  // address; targets...
	OpInvoke      // as call; normal, unwind
	OpCallBr      // as call; fallthrough, targets...
	OpResume      // exception
	OpCatchSwitch // parent; handlers..., [unwind]
	OpCatchRet    // pad; target
	OpCleanupRet  // pad; [unwind]
	OpUnreachable

	OpAdd
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem
	OpFNeg

	OpTrunc
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast

	OpICmp
	OpFCmp
	OpSelect // condition, true, false
	OpFreeze
	OpPhi            // values...; predecessors...
	OpExtractElement // vector, index
	OpInsertElement  // vector, lane, index
	OpShuffleVector  // vector, vector, mask
	OpExtractValue   // aggregate
	OpInsertValue    // aggregate, member
	OpGEP            // pointer, indices...
	OpAlloca         // [count]
	OpLoad           // pointer
	OpStore          // value, pointer
	OpFence
	OpCmpXchg    // pointer, expected, new
	OpAtomicRMW  // pointer, value; Text is the operation
	OpCall       // callee, arguments..., bundle operands...
	OpVAArg      // list
	OpLandingPad // clauses...; an array is a filter
	OpCatchPad   // parent, arguments...
	OpCleanupPad // parent, arguments...
	OpDebug      // a debug record; Text is its kind, such as dbg_value

	numOps
)

// Class groups operations that share their syntax and typing rule.
type Class uint8

// The classes of operations.
const (
	ClassOther Class = iota
	ClassConst
	ClassTerminator
	ClassIntBinary
	ClassFloatBinary
	ClassCast
)

type traits uint8

const (
	commutative traits = 1 << iota
	effectful          // matters even when its result is unused
	pad
)

type opInfo struct {
	name   string
	class  Class
	flags  Flags
	traits traits
}

const (
	wraps = NUW | NSW
	tails = Tail | MustTail | NoTail
)

var ops = [numOps]opInfo{
	OpInvalid: {name: "invalid"},
	OpParam:   {name: "parameter"},

	OpInt:                {"integer", ClassConst, 0, 0},
	OpFloat:              {"float", ClassConst, 0, 0},
	OpNull:               {"null", ClassConst, 0, 0},
	OpZero:               {"zeroinitializer", ClassConst, 0, 0},
	OpUndef:              {"undef", ClassConst, 0, 0},
	OpPoison:             {"poison", ClassConst, 0, 0},
	OpNone:               {"none", ClassConst, 0, 0},
	OpAggregate:          {"aggregate", ClassConst, 0, 0},
	OpSplat:              {"splat", ClassConst, 0, 0},
	OpString:             {"c", ClassConst, 0, 0},
	OpGlobal:             {"global", ClassConst, 0, 0},
	OpBlockAddress:       {"blockaddress", ClassConst, 0, 0},
	OpDSOLocalEquivalent: {"dso_local_equivalent", ClassConst, 0, 0},
	OpNoCFI:              {"no_cfi", ClassConst, 0, 0},
	OpPtrAuth:            {"ptrauth", ClassConst, 0, 0},
	OpAsm:                {"asm", ClassConst, 0, 0},
	OpMeta:               {name: "metadata"},
	OpMetaValue:          {name: "metadata value"},
	OpArgList:            {name: "argument list"},

	OpRet:         {"ret", ClassTerminator, 0, effectful},
	OpBr:          {"br", ClassTerminator, 0, effectful},
	OpSwitch:      {"switch", ClassTerminator, 0, effectful},
	OpIndirectBr:  {"indirectbr", ClassTerminator, 0, effectful},
	OpInvoke:      {"invoke", ClassTerminator, 0, effectful},
	OpCallBr:      {"callbr", ClassTerminator, 0, effectful},
	OpResume:      {"resume", ClassTerminator, 0, effectful},
	OpCatchSwitch: {"catchswitch", ClassTerminator, UnwindsToCaller, effectful | pad},
	OpCatchRet:    {"catchret", ClassTerminator, 0, effectful},
	OpCleanupRet:  {"cleanupret", ClassTerminator, 0, effectful},
	OpUnreachable: {"unreachable", ClassTerminator, 0, effectful},

	OpAdd:  {"add", ClassIntBinary, wraps, commutative},
	OpSub:  {"sub", ClassIntBinary, wraps, 0},
	OpMul:  {"mul", ClassIntBinary, wraps, commutative},
	OpUDiv: {"udiv", ClassIntBinary, Exact, 0},
	OpSDiv: {"sdiv", ClassIntBinary, Exact, 0},
	OpURem: {"urem", ClassIntBinary, 0, 0},
	OpSRem: {"srem", ClassIntBinary, 0, 0},
	OpShl:  {"shl", ClassIntBinary, wraps, 0},
	OpLShr: {"lshr", ClassIntBinary, Exact, 0},
	OpAShr: {"ashr", ClassIntBinary, Exact, 0},
	OpAnd:  {"and", ClassIntBinary, 0, commutative},
	OpOr:   {"or", ClassIntBinary, Disjoint, commutative},
	OpXor:  {"xor", ClassIntBinary, 0, commutative},
	OpFAdd: {"fadd", ClassFloatBinary, Fast, commutative},
	OpFSub: {"fsub", ClassFloatBinary, Fast, 0},
	OpFMul: {"fmul", ClassFloatBinary, Fast, commutative},
	OpFDiv: {"fdiv", ClassFloatBinary, Fast, 0},
	OpFRem: {"frem", ClassFloatBinary, Fast, 0},
	OpFNeg: {"fneg", ClassOther, Fast, 0},

	OpTrunc:         {"trunc", ClassCast, wraps, 0},
	OpZExt:          {"zext", ClassCast, NNeg, 0},
	OpSExt:          {"sext", ClassCast, 0, 0},
	OpFPTrunc:       {"fptrunc", ClassCast, Fast, 0},
	OpFPExt:         {"fpext", ClassCast, Fast, 0},
	OpFPToUI:        {"fptoui", ClassCast, 0, 0},
	OpFPToSI:        {"fptosi", ClassCast, 0, 0},
	OpUIToFP:        {"uitofp", ClassCast, NNeg, 0},
	OpSIToFP:        {"sitofp", ClassCast, 0, 0},
	OpPtrToInt:      {"ptrtoint", ClassCast, 0, 0},
	OpPtrToAddr:     {"ptrtoaddr", ClassCast, 0, 0},
	OpIntToPtr:      {"inttoptr", ClassCast, 0, 0},
	OpBitCast:       {"bitcast", ClassCast, 0, 0},
	OpAddrSpaceCast: {"addrspacecast", ClassCast, 0, 0},

	OpICmp:           {"icmp", ClassOther, SameSign, 0},
	OpFCmp:           {"fcmp", ClassOther, Fast, 0},
	OpSelect:         {"select", ClassOther, Fast, 0},
	OpFreeze:         {"freeze", ClassOther, 0, 0},
	OpPhi:            {"phi", ClassOther, Fast, 0},
	OpExtractElement: {"extractelement", ClassOther, 0, 0},
	OpInsertElement:  {"insertelement", ClassOther, 0, 0},
	OpShuffleVector:  {"shufflevector", ClassOther, 0, 0},
	OpExtractValue:   {"extractvalue", ClassOther, 0, 0},
	OpInsertValue:    {"insertvalue", ClassOther, 0, 0},
	OpGEP:            {"getelementptr", ClassOther, InBounds | NUSW | NUW, 0},
	OpAlloca:         {"alloca", ClassOther, InAlloca | SwiftError, 0},
	OpLoad:           {"load", ClassOther, Atomic | Volatile, 0},
	OpStore:          {"store", ClassOther, Atomic | Volatile, effectful},
	OpFence:          {"fence", ClassOther, 0, effectful},
	OpCmpXchg:        {"cmpxchg", ClassOther, Weak | Volatile, effectful},
	OpAtomicRMW:      {"atomicrmw", ClassOther, Volatile, effectful},
	OpCall:           {"call", ClassOther, Fast | tails, effectful},
	OpVAArg:          {"va_arg", ClassOther, 0, effectful},
	OpLandingPad:     {"landingpad", ClassOther, Cleanup, effectful | pad},
	OpCatchPad:       {"catchpad", ClassOther, 0, effectful | pad},
	OpCleanupPad:     {"cleanuppad", ClassOther, 0, effectful | pad},
	OpDebug:          {"debug record", ClassOther, 0, effectful},
}

var opsByKeyword = func() map[string]Op {
	byName := map[string]Op{}
	for op := OpNull; op < OpDebug; op++ {
		if op != OpAggregate && op != OpGlobal && op != OpMeta {
			byName[ops[op].name] = op
		}
	}
	return byName
}()

// OpNamed returns the instruction or constant that a keyword starts, or OpInvalid.
func OpNamed(keyword string) Op { return opsByKeyword[keyword] }

// String returns the operation's keyword.
func (op Op) String() string { return ops[op].name }

// Class returns the operation's group.
func (op Op) Class() Class { return ops[op].class }

// Flags returns the flags that the operation may carry.
func (op Op) Flags() Flags { return ops[op].flags }

// IsInstruction reports whether the operation can stand in a block.
func (op Op) IsInstruction() bool { return op >= OpRet }

// IsTerminator reports whether the operation ends a block.
func (op Op) IsTerminator() bool { return ops[op].class == ClassTerminator }

// IsBinary reports whether the operation is two-operand arithmetic.
func (op Op) IsBinary() bool { return op >= OpAdd && op <= OpFRem }

// IsDivision reports whether the operation is integer division or remainder.
func (op Op) IsDivision() bool { return op >= OpUDiv && op <= OpSRem }

// IsShift reports whether the operation is shl, lshr or ashr.
func (op Op) IsShift() bool { return op >= OpShl && op <= OpAShr }

// IsCall reports whether the operation is call, invoke or callbr.
func (op Op) IsCall() bool { return op == OpCall || op == OpInvoke || op == OpCallBr }

// IsCommutative reports whether the two operands may be swapped.
func (op Op) IsCommutative() bool { return ops[op].traits&commutative != 0 }

// IsPad reports whether the operation starts an exception handler.
func (op Op) IsPad() bool { return ops[op].traits&pad != 0 }
