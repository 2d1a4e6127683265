package dxil

// The rules, with the codes and messages of Microsoft's validator. Where its
// message names no cause, one follows a colon.
var (
	invalidBitcode = rule{"BITCODE.VALID", "Module bitcode is invalid: %s"}
	gepPointee     = rule{"BITCODE.VALID", "Explicit gep type does not match pointee type of pointer operand"}
	accessPointee  = rule{"BITCODE.VALID", "Explicit load/store type does not match pointee type of pointer operand"}

	notAllowed      = rule{"INSTR.ALLOWED", "Instructions must be of an allowed type: %s"}
	readsUndef      = rule{"INSTR.NOREADINGUNINITIALIZED", "Instructions should not read uninitialized value"}
	outOfBounds     = rule{"INSTR.INBOUNDSACCESS", "Access to out-of-bounds memory is disallowed"}
	pointerBitCast  = rule{"INSTR.PTRBITCAST", "Pointer type bitcast must be have same size"}
	structBitCast   = rule{"INSTR.STRUCTBITCAST", "Bitcast on struct types is not allowed"}
	signedByZero    = rule{"INSTR.NOIDIVBYZERO", "No signed integer division by zero"}
	unsignedByZero  = rule{"INSTR.NOUDIVBYZERO", "No unsigned integer division by zero"}
	badExtractValue = rule{"INSTR.EXTRACTVALUE", "ExtractValue should only be used on dxil struct types and cmpxchg"}
	structUser      = rule{"INSTR.DXILSTRUCTUSER", "Dxil struct types should only used by ExtractValue"}

	illegalOpcode   = rule{"INSTR.ILLEGALDXILOPCODE", "DXILOpCode must be [0..%d].  %d specified"}
	illegalFunction = rule{"INSTR.ILLEGALDXILOPFUNCTION", "'%s' is not a DXILOpFunction for DXILOpcode '%s'"}
	badOverload     = rule{"INSTR.OLOAD", "DXIL intrinsic overload must be valid"}
	badSignature    = rule{"INSTR.CALLOLOAD", "Call to DXIL intrinsic '%s' does not match an allowed overload signature"}
	notImmediate    = rule{"INSTR.OPCONST", "%s of %s must be an immediate constant"}
	immediateRange  = rule{"INSTR.OPCONSTRANGE", "Constant values must be in-range for operation"}

	strayHandle       = rule{"INSTR.HANDLENOTFROMCREATEHANDLE", "Resource handle should returned by createHandle"}
	storeClass        = rule{"INSTR.RESOURCECLASSFORUAVSTORE", "store should on uav resource"}
	loadClass         = rule{"INSTR.RESOURCECLASSFORLOAD", "load can only run on UAV/SRV resource"}
	extraCoordinate   = rule{"INSTR.COORDINATECOUNTFORRAWTYPEDBUF", "raw/typed buffer don't need 2 coordinates"}
	missingCoordinate = rule{"INSTR.COORDINATECOUNTFORSTRUCTBUF", "structured buffer require 2 coordinates"}
	constantClass     = rule{"INSTR.CBUFFERCLASSFORCBUFFERHANDLE", "Expect Cbuffer for CBufferLoad handle"}
	partialTypedStore = rule{"INSTR.WRITEMASKFORTYPEDUAVSTORE", "store on typed uav must write to all four components of the UAV"}
	maskGap           = rule{"INSTR.WRITEMASKGAPFORUAV", "UAV write mask must be contiguous, starting at x: .x, .xy, .xyz, or .xyzw"}
	storesUndef       = rule{"INSTR.UNDEFINEDVALUEFORUAVSTORE", "Assignment of undefined values to UAV"}
	maskMismatch      = rule{
		"INSTR.WRITEMASKMATCHVALUEFORUAVSTORE", "uav store write mask must match store value mask, write mask is %d and store value mask is %d",
	}

	intWidth         = rule{"TYPES.INTWIDTH", "Int type '%s' has an invalid width"}
	usesI8           = rule{"TYPES.I8", "I8 can only used as immediate value for intrinsic"}
	usesVector       = rule{"TYPES.NOVECTOR", "Vector type '%s' is not allowed"}
	multiDimensional = rule{"TYPES.NOMULTIDIM", "Only one dimension allowed for array type"}
	pointerToPointer = rule{"TYPES.NOPTRTOPTR", "Pointers to pointers, or pointers in structures are not allowed"}
	undefinedType    = rule{"TYPES.DEFINED", "Type '%s' is not defined on DXIL primitives"}

	irreducible = rule{"FLOW.REDUCIBLE", "Execution flow must be reducible"}
	deadLoop    = rule{"FLOW.DEADLOOP", "Loop must have break"}
	recursive   = rule{"FLOW.NORECURSION", "Recursion is not permitted"}

	foreignFunction = rule{"DECL.DXILFNEXTERN", "External function '%s' is not a DXIL function"}
	unusedFunction  = rule{"DECL.USEDEXTERNALFUNCTION", "External function '%s' is unused"}

	wrongTriple     = rule{"META.TARGET", "Unknown target triple '%s'"}
	missingMetadata = rule{"META.REQUIRED", "Required metadata missing: !%s"}
	malformed       = rule{"META.WELLFORMED", "Metadata must be well-formed in operand count and types: !%s"}
	wrongFlags      = rule{"META.FLAGSUSAGE", "Flags must match usage: declared=%d, actual=%d"}

	groupAxis     = rule{"SM.THREADGROUPCHANNELRANGE", "Declared Thread Group %c size %d outside valid range [1..%d]"}
	groupSize     = rule{"SM.MAXTHEADGROUP", "Declared Thread Group Count %d (X*Y*Z) is beyond the valid maximum of %d"}
	wrongModel    = rule{"SM.OPCODE", "Opcode %s not valid in shader model %s"}
	wideRawAccess = rule{"SM.64BITRAWBUFFERLOADSTORE", "i64/f64 rawBufferLoad/Store overloads are allowed after SM 6.3"}
)
