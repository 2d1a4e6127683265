package crash

import "strings"

// A place is a line of the tool's own source, as the tool printed it.
type place struct{ path, line string }

func (p place) elements() []string {
	return strings.FieldsFunc(p.path, func(r rune) bool { return r == '/' || r == '\\' })
}

// file returns the name of the file, without the directories that differ by build.
func (p place) file() string {
	elements := p.elements()
	keep := 1
	if strings.HasSuffix(p.path, "/mod.rs") || strings.HasSuffix(p.path, "/lib.rs") {
		keep = 3 // each crate has these, as in rustc_errors/src/lib.rs
	}
	return strings.Join(elements[max(0, len(elements)-keep):], "/")
}

func (p place) String() string {
	if p.path == "" {
		return ""
	}
	return p.file() + ":" + p.line
}

// isShared reports whether the place is in a header or in LLVM's support library.
// All passes call such code, and its checks fail for the caller's mistake.
func (p place) isShared() bool {
	path := strings.Join(p.elements(), "/")
	return strings.HasSuffix(path, ".h") || strings.Contains(path, "lib/Support/") || strings.Contains(path, "/c++/")
}
