package ir

import "slices"

// Flags is a set of the keywords that qualify an instruction.
type Flags uint32

// The flags, in the order in which LLVM writes them.
const (
	InBounds Flags = 1 << iota
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	Reassoc
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn
	Atomic
	Weak
	Volatile
	InAlloca
	SwiftError
	Tail
	MustTail
	NoTail
	Cleanup
	UnwindsToCaller

	// Fast is all of the fast-math flags.
	Fast = Reassoc | NNaN | NInf | NSZ | ARcp | Contract | AFn
	// PoisonFlags are the promises whose breach gives poison.
	PoisonFlags = InBounds | NUSW | NUW | NSW | Exact | Disjoint | NNeg | SameSign | NNaN | NInf
)

var flagNames = []string{
	"inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
	"atomic", "weak", "volatile", "inalloca", "swifterror", "tail", "musttail", "notail",
	"cleanup", "unwind to caller",
}

var flagsByName = func() map[string]Flags {
	byName := map[string]Flags{"fast": Fast}
	for i, name := range flagNames {
		byName[name] = 1 << i
	}
	return byName
}()

// FlagNamed returns the flags that a keyword stands for, or zero.
func FlagNamed(keyword string) Flags { return flagsByName[keyword] }

// Has reports whether any of the given flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// Append appends each flag's keyword, after a space.
func (f Flags) Append(dst []byte) []byte {
	if f&Fast == Fast {
		dst, f = append(dst, " fast"...), f&^Fast
	}
	for i := 0; f != 0; i, f = i+1, f>>1 {
		if f&1 != 0 {
			dst = append(append(dst, ' '), flagNames[i]...)
		}
	}
	return dst
}

// Pred is the predicate of a comparison.
type Pred uint8

// The predicates. A float predicate's bits say whether it holds for equal (1),
// greater (2), less (4) and unordered (8) operands.
const (
	FFalse Pred = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
	EQ
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predNames = []string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

// PredNamed returns the predicate of an icmp or fcmp that a keyword names.
func PredNamed(op Op, keyword string) (Pred, bool) {
	first, names := FFalse, predNames[:EQ]
	if op == OpICmp {
		first, names = EQ, predNames[EQ:]
	}
	i := slices.Index(names, keyword)
	return first + Pred(i), i >= 0
}

// String returns the predicate's keyword.
func (p Pred) String() string { return predNames[p] }

// IsSigned reports whether p orders integers as signed.
func (p Pred) IsSigned() bool { return p >= SGT }

// Inverse returns the predicate that holds when p does not.
func (p Pred) Inverse() Pred {
	if p < EQ {
		return p ^ FTrue
	}
	return [...]Pred{NE, EQ, ULE, ULT, UGE, UGT, SLE, SLT, SGE, SGT}[p-EQ]
}

// Swapped returns the predicate for the same test on swapped operands.
func (p Pred) Swapped() Pred {
	if p < EQ {
		return p&FUEQ | p&FOGT<<1 | p&FOLT>>1
	}
	return [...]Pred{EQ, NE, ULT, ULE, UGT, UGE, SLT, SLE, SGT, SGE}[p-EQ]
}
