// Package fault lists the bugs that the embedded compiler can be told to have.
package fault

// ID names a fault.
type ID uint8

// The faults, which [Table] describes.
const (
	InlineStalePhi ID = iota
	GEPFoldStruct
	GEPMergeInBounds
	SROAOverlap
	FoldSRemSign
	SelectMaskedLoad
	SelectToAnd
	ReassociateKeepsNSW
	SDivToShift
	CombineLoop
	SpeculateStore
	CSEKeepsFlags
	ForwardPastCall
	HoistDivision
	DSEPartial
	DCEMaskedStore

	MemmoveForward
	ShuffleSecondOperand
	AShrUnextended

	UniformJoin
	MaskOverwritten
	ExtractSubvectorD16
	SubDropsBorrow
	ConstantBus
	SpillOneTemporary
	ScratchOffsetSGPR5
	WaitForgotten

	MemberOffset
	LowWordSigned
	PartialStoreMask
	RoundLosesZeroSign
	DXILMemGEP
	NegateBySubtraction
	FreezeKept
	FirstBitOfZero
	StoreMaskOfThree
	DoubleConversionFlag
)

// Set has a bit for each fault that is on.
type Set uint64

// Has reports whether a fault is on.
func (s Set) Has(id ID) bool { return s>>id&1 != 0 }

// Row describes a fault.
type Row struct{ Name, Pass, Bug string }

// Table describes each fault.
var Table = [...]Row{
	InlineStalePhi:      {"inline-stale-phi", "inline", "phis after a split block still name its first half; the IR is invalid"},
	GEPFoldStruct:       {"gep-fold-struct", "gepcanon", "gep %p, 0, 1 folds to %p because only the first index is looked at"},
	GEPMergeInBounds:    {"gep-merge-inbounds", "gepcanon", "two merged GEPs are inbounds if the outer one was; only poison shows it"},
	SROAOverlap:         {"sroa-overlap", "sroa", "slices of an alloca that overlap become separate variables"},
	FoldSRemSign:        {"fold-srem-sign", "constprop", "srem is folded with the sign of a modulus"},
	SelectMaskedLoad:    {"select-masked-load", "instcombine", "a select with a scalar condition is merged into a masked load; a type assertion fails"},
	SelectToAnd:         {"select-to-and", "instcombine", "select c, x, false becomes and c, x; only poison shows it"},
	ReassociateKeepsNSW: {"reassociate-keeps-nsw", "instcombine", "(x + a) + b keeps the outer nsw; only poison shows it"},
	SDivToShift:         {"sdiv-to-shift", "instcombine", "sdiv by a power of two becomes ashr though it is not exact"},
	CombineLoop:         {"combine-loop", "instcombine", "two rules undo each other on an add of the least integer; the pass hangs"},
	SpeculateStore:      {"speculate-store", "simplifycfg", "a store is taken for cheap and moved out of its branch"},
	CSEKeepsFlags:       {"cse-keeps-flags", "cse", "the surviving instruction keeps flags that the other lacked; only poison shows it"},
	ForwardPastCall:     {"forward-past-call", "cse", "a stored value is forwarded past a call that overwrites it"},
	HoistDivision:       {"hoist-division", "licm", "a division is hoisted out of the branch that guards it"},
	DSEPartial:          {"dse-partial-overwrite", "dse", "a store is deleted though the later one covers only its start"},
	DCEMaskedStore:      {"dce-masked-store", "dce", "a masked store is taken for free of effects"},

	MemmoveForward:       {"memmove-forward", "memory", "the loop for a memmove always copies from the first byte on"},
	ShuffleSecondOperand: {"shuffle-second-operand", "scalarise", "a shuffle's second operand is taken to start at the length of the mask"},
	AShrUnextended:       {"ashr-unextended", "integers", "a narrow integer is not sign-extended before its ashr"},

	UniformJoin:         {"uniform-join-phi", "uniformity", "a phi is taken for uniform if its operands are, though lanes reach it by different paths"},
	MaskOverwritten:     {"mask-overwritten", "structure", "a conditional edge overwrites the mask of lanes that wait at its target"},
	ExtractSubvectorD16: {"extract-subvector-d16", "select", "two 16-bit lanes at index 1 of a d16 buffer load cannot be selected"},
	SubDropsBorrow:      {"sub-drops-borrow", "select", "a 64-bit sub on the scalar unit leaves out the borrow"},
	ConstantBus:         {"constant-bus", "select", "v_cndmask's read of vcc is not counted against the constant bus; the code is invalid"},
	SpillOneTemporary:   {"spill-one-temporary", "allocate", "two spilled VGPRs of one instruction are reloaded into one register"},
	ScratchOffsetSGPR5:  {"scratch-offset-sgpr5", "frame", "gfx9 hull and geometry shaders take the scratch wave offset from the first free SGPR, not from s5"},
	WaitForgotten:       {"wait-forgotten", "waitcnt", "the loads that are under way are forgotten at a branch"},

	MemberOffset:         {"member-offset", "resources", "a load from a structured buffer leaves out the member's offset in its element"},
	LowWordSigned:        {"low-word-signed", "flatten", "a 64-bit load from an array of words sign-extends the low one"},
	PartialStoreMask:     {"partial-store-mask", "flatten", "a 16-bit store into an array of words clears only one byte first"},
	RoundLosesZeroSign:   {"round-zero-sign", "intrinsics", "a double that is rounded to zero loses its sign"},
	DXILMemGEP:           {"dxil-mem-gep", "legalise", "memset and memcpy legalisation index an array with its element type; the DXIL is invalid"},
	NegateBySubtraction:  {"fneg-as-fsub", "legalise", "fneg becomes a subtraction from positive zero"},
	FreezeKept:           {"freeze-kept", "legalise", "a freeze of a float is left in; the DXIL is invalid"},
	FirstBitOfZero:       {"firstbit-of-zero", "operations", "ctlz and cttz of zero give FirstbitHi's and FirstbitLo's -1"},
	StoreMaskOfThree:     {"store-mask-of-three", "operations", "a store of three components gets the mask for four; the DXIL is invalid"},
	DoubleConversionFlag: {"double-conversion-flag", "metadata", "conversions between doubles and integers set no shader flag; the DXIL is invalid"},
}
