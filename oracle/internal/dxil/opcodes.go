package dxil

import "strings"

// The opcodes that have rules of their own.
const (
	opFma                     = 47
	opCreateHandle            = 57
	opCBufferLoadLegacy       = 59
	opBufferLoad              = 68
	opBufferStore             = 69
	opRawBufferLoad           = 139
	opRawBufferStore          = 140
	opAnnotateHandle          = 216
	opCreateHandleFromBinding = 217

	numOpcodes = 312 // in shader model 6.9
)

const (
	handleType = "%dx.types.Handle"
	loadResult = "%dx.types.ResRet.$"
)

// class is a function, dx.op.CLASS.OVERLOAD, that several opcodes may share.
type class struct {
	signature  string         // with "$" for the overload's type, or for its name in a struct's
	immediates map[int]string // the names of the operands that must be constant
}

var classes = map[string]class{
	"unary": {signature: "$ (i32, $)"}, "isSpecialFloat": {signature: "i1 (i32, $)"}, "unaryBits": {signature: "i32 (i32, $)"},
	"binary": {signature: "$ (i32, $, $)"}, "tertiary": {signature: "$ (i32, $, $, $)"},

	"createHandle":            {handleType + " (i32, i8, i32, i32, i1)", map[int]string{1: "resourceClass", 2: "rangeId", 4: "nonUniformIndex"}},
	"createHandleFromBinding": {handleType + " (i32, %dx.types.ResBind, i32, i1)", map[int]string{1: "bind", 3: "nonUniformIndex"}},
	"annotateHandle":          {handleType + " (i32, " + handleType + ", %dx.types.ResourceProperties)", map[int]string{2: "props"}},

	"bufferLoad":     {signature: loadResult + " (i32, " + handleType + ", i32, i32)"},
	"rawBufferLoad":  {loadResult + " (i32, " + handleType + ", i32, i32, i8, i32)", map[int]string{4: "Mask", 5: "Alignment"}},
	"bufferStore":    {"void (i32, " + handleType + ", i32, i32, $, $, $, $, i8)", map[int]string{8: "Mask"}},
	"rawBufferStore": {"void (i32, " + handleType + ", i32, i32, $, $, $, $, i8, i32)", map[int]string{8: "Mask", 9: "Alignment"}},

	"barrier":  {"void (i32, i32)", map[int]string{1: "Mode"}},
	"threadId": {signature: "$ (i32, i32)"}, "groupId": {signature: "$ (i32, i32)"}, "threadIdInGroup": {signature: "$ (i32, i32)"},
	"flattenedThreadIdInGroup": {signature: "$ (i32)"},

	"cbufferLoadLegacy": {signature: "%dx.types.CBufRet.$ (i32, " + handleType + ", i32)"},
	"waveIsFirstLane":   {signature: "i1 (i32)"}, "waveGetLaneIndex": {signature: "i32 (i32)"}, "waveGetLaneCount": {signature: "i32 (i32)"},
	"waveAnyTrue": {signature: "i1 (i32, i1)"}, "waveAllTrue": {signature: "i1 (i32, i1)"}, "waveAllOp": {signature: "i32 (i32, i1)"},
	"waveActiveBallot": {signature: "%dx.types.fouri32 (i32, i1)"}, "waveReadLaneAt": {signature: "$ (i32, $, i32)"},
	"waveActiveOp": {"$ (i32, $, i8, i8)", map[int]string{2: "op", 3: "sop"}},
}

var overloadTypes = map[string]string{"f16": "half", "f32": "float", "f64": "double", "i1": "i1", "i16": "i16", "i32": "i32", "i64": "i64"}

const (
	narrowFloats = "f16 f32"
	floats       = "f16 f32 f64"
	integers     = "i16 i32 i64"
	wideIntegers = "i32 i64"
	narrow       = "f16 f32 i16 i32"
)

type opcode struct {
	name, class, overloads string
	first, last            model // zero for no bound
}

// opcodes has every opcode of each class above.
var opcodes = func() map[uint64]opcode {
	table := map[uint64]opcode{
		opCreateHandle:            {"CreateHandle", "createHandle", "", 0, 65},
		opAnnotateHandle:          {"AnnotateHandle", "annotateHandle", "", 66, 0},
		opCreateHandleFromBinding: {"CreateHandleFromBinding", "createHandleFromBinding", "", 66, 0},
		opRawBufferLoad:           {"RawBufferLoad", "rawBufferLoad", floats + " " + integers, 62, 0},
		opRawBufferStore:          {"RawBufferStore", "rawBufferStore", floats + " " + integers, 62, 0},
	}
	for _, run := range []struct {
		first                   uint64
		class, overloads, names string
	}{
		{6, "unary", floats, "FAbs Saturate"},
		{8, "isSpecialFloat", narrowFloats, "IsNaN IsInf IsFinite IsNormal"},
		{12, "unary", narrowFloats, "Cos Sin Tan Acos Asin Atan Hcos Hsin Htan Exp Frc Log Sqrt Rsqrt Round_ne Round_ni Round_pi Round_z"},
		{30, "unary", integers, "Bfrev"},
		{31, "unaryBits", integers, "Countbits FirstbitLo FirstbitHi FirstbitSHi"},
		{35, "binary", floats, "FMax FMin"},
		{37, "binary", integers, "IMax IMin UMax UMin"},
		{46, "tertiary", floats, "FMad"},
		{opFma, "tertiary", "f64", "Fma"},
		{48, "tertiary", integers, "IMad UMad"},
		{50, "tertiary", wideIntegers, "Msad Ibfe Ubfe"},
		{opCBufferLoadLegacy, "cbufferLoadLegacy", floats + " " + integers, "CBufferLoadLegacy"},
		{opBufferLoad, "bufferLoad", narrow, "BufferLoad"},
		{opBufferStore, "bufferStore", narrow, "BufferStore"},
		{80, "barrier", "", "Barrier"},
		{83, "unary", narrowFloats, "DerivCoarseX DerivCoarseY DerivFineX DerivFineY"},
		{93, "threadId", "i32", "ThreadId"},
		{94, "groupId", "i32", "GroupId"},
		{95, "threadIdInGroup", "i32", "ThreadIdInGroup"},
		{96, "flattenedThreadIdInGroup", "i32", "FlattenedThreadIdInGroup"},
		{110, "waveIsFirstLane", "", "WaveIsFirstLane"},
		{111, "waveGetLaneIndex", "", "WaveGetLaneIndex"},
		{112, "waveGetLaneCount", "", "WaveGetLaneCount"},
		{113, "waveAnyTrue", "", "WaveAnyTrue"},
		{114, "waveAllTrue", "", "WaveAllTrue"},
		{116, "waveActiveBallot", "", "WaveActiveBallot"},
		{117, "waveReadLaneAt", floats + " i1 " + integers, "WaveReadLaneAt"},
		{119, "waveActiveOp", floats + " i1 " + integers, "WaveActiveOp"},
		{135, "waveAllOp", "", "WaveAllBitCount"},
	} {
		for i, name := range strings.Fields(run.names) {
			table[run.first+uint64(i)] = opcode{name: name, class: run.class, overloads: run.overloads}
		}
	}
	return table
}()
