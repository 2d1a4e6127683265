package ir

import "strings"

// IsIntrinsic reports whether LLVM reserves a global's name.
func IsIntrinsic(name string) bool { return strings.HasPrefix(name, "llvm.") }

// IntrinsicBase returns an intrinsic's name without "llvm." and without the
// types it is overloaded on: "umul.with.overflow" for
// "llvm.umul.with.overflow.v2i8". For any other name it returns "".
func IntrinsicBase(name string) string {
	base, ok := strings.CutPrefix(name, "llvm.")
	if !ok {
		return ""
	}
	for i := range len(base) {
		if base[i] == '.' && startsWithType(base[i+1:]) {
			return base[:i]
		}
	}
	return base
}

func startsWithType(s string) bool {
	for _, prefix := range [...]string{"i", "f", "p", "v", "a", "bf", "nxv", "ppcf"} {
		if rest, ok := strings.CutPrefix(s, prefix); ok && rest != "" && rest[0] >= '0' && rest[0] <= '9' {
			return true
		}
	}
	return strings.HasPrefix(s, "s_") || strings.HasPrefix(s, "sl_")
}

// Intrinsic returns the [IntrinsicBase] of the function that v calls, or "".
func (v *Value) Intrinsic() string { return IntrinsicBase(v.Callee()) }
