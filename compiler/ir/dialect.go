package ir

// Dialect is the major version of the LLVM release whose syntax is meant.
type Dialect int

// The range of dialects that this package knows. Later ones count as the newest.
const (
	OldestDialect Dialect = 12
	NewestDialect Dialect = 22
)

// TypedPointers reports whether pointers must name their pointee.
func (d Dialect) TypedPointers() bool { return d < 15 }

// AlignsMaskedByOperand reports whether llvm.masked.load and its kin take their
// alignment as an operand, and not as an attribute.
func (d Dialect) AlignsMaskedByOperand() bool { return d < 22 }

// SizesLifetimes reports whether llvm.lifetime.start and end take a size.
func (d Dialect) SizesLifetimes() bool { return d < 22 }

var lateFlags = []struct {
	op    Op
	flags Flags
	since Dialect
}{
	{OpOr, Disjoint, 18},
	{OpZExt, NNeg, 18},
	{OpUIToFP, NNeg, 19},
	{OpTrunc, NUW | NSW, 19},
	{OpGEP, NUSW | NUW, 19},
	{OpICmp, SameSign, 20},
	{OpFPTrunc, Fast, 20},
	{OpFPExt, Fast, 20},
}

// Flags returns the flags that an operation may carry in this dialect.
func (d Dialect) Flags(op Op) Flags {
	for _, late := range lateFlags {
		if late.op == op && d < late.since {
			return op.Flags() &^ late.flags
		}
	}
	return op.Flags()
}
