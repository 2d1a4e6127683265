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

// startsWithType runs for each dot of each call that a pass looks at, so it compares no more than it must.
func startsWithType(s string) bool {
	letters := 0
	for letters < len(s) && 'a' <= s[letters] && s[letters] <= 'z' {
		letters++
	}
	if letters == len(s) {
		return false
	}
	switch next := s[letters]; s[:letters] {
	case "i", "f", "p", "v", "a", "bf", "nxv", "ppcf":
		return '0' <= next && next <= '9'
	case "s", "sl":
		return next == '_'
	}
	return false
}

// Intrinsic returns the [IntrinsicBase] of the function that v calls, or "".
func (v *Value) Intrinsic() string { return IntrinsicBase(v.Callee()) }
