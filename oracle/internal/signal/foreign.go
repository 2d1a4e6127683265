package signal

import (
	"errors"
	"os"
)

// This file lets irsift run under another tool that measures coverage as it does.
//
// Such a tool makes the compiler load a copy of LLVM with breakpoints, through the loader's variables,
// and handles them itself. Blocks cannot be found in that copy. They are found in the library
// that the compiler loads without those variables, and a stop at a block that has the other
// tool's breakpoint too is passed on to it.

var errForeign = errors.New("another tool has set breakpoints in its code")

// loaderVariables choose the libraries of a process.
var loaderVariables = []string{"LD_LIBRARY_PATH=", "LD_PRELOAD="}

// hasForeignBreakpoints looks at the code as it was read. A compiler starts next to no function with a breakpoint.
func (m *Map) hasForeignBreakpoints() bool {
	marked := 0
	for _, f := range m.functions {
		if m.copy.bytes[f.start] == breakpoint {
			marked++
		}
	}
	return marked > len(m.functions)/10
}

// restoreFrom replaces the code that was read by that of other files, which must differ only where it has breakpoints.
func (m *Map) restoreFrom(originals []string) error {
	if len(originals) != len(m.files) {
		return errForeign
	}
	for i := range m.files {
		f := &m.files[i]
		original, err := os.ReadFile(originals[i])
		if err != nil || originals[i] == f.path || int64(len(original)) < f.offset+f.size {
			return errForeign
		}
		code := m.copy.bytes[f.place:][:f.size]
		for at, b := range original[f.offset:][:f.size] {
			if code[at] != b && code[at] != breakpoint {
				return errForeign
			}
			code[at] = b
		}
		if f.foreign, err = os.Open(f.path); err != nil {
			return err
		}
	}
	return nil
}

// hasForeignBreakpoint reports whether the other tool still waits for a place in the copy.
func (f *codeFile) hasForeignBreakpoint(place uint32) bool {
	if f.foreign == nil {
		return false
	}
	var b [1]byte
	_, err := f.foreign.ReadAt(b[:], f.offset+int64(place-f.place))
	return err == nil && b[0] == breakpoint
}
