package guest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// Tools are the programs around a compiler. All but the linker may be empty.
type Tools struct {
	Linker, Emulator, Disassembler string
	// StockLLC came with the linker, so it is likelier to be right than a compiler under test.
	StockLLC string
}

// FindTools prefers those that lie beside llc or are of its release.
func FindTools(g platform.Guest, llc string, release ir.Dialect) (Tools, error) {
	linker := "ld.lld"
	if g.IsWasm {
		linker = "wasm-ld"
	}
	t := Tools{Linker: ofLLVM(linker, llc, release), Disassembler: ofLLVM("llvm-objdump", llc, release)}
	if !g.IsWasm {
		t.Emulator = firstInstalled("qemu-"+g.QEMU, "qemu-"+g.QEMU+"-static")
	}
	switch {
	case t.Linker == "" && t.Emulator == "" && !g.IsWasm && g.Native != runtime.GOARCH:
		return t, fmt.Errorf("install lld, which has %s, and QEMU's user mode, which has qemu-%s", linker, g.QEMU)
	case t.Linker == "":
		return t, fmt.Errorf("install lld, which has %s", linker)
	}
	t.StockLLC = firstInstalled(beside(t.Linker, "llc"))
	return t, nil
}

func ofLLVM(tool, llc string, release ir.Dialect) string {
	const releasesAhead = 10
	names := []string{fmt.Sprint(tool, "-", int(release)), tool}
	if filepath.Base(llc) != llc {
		names = append([]string{filepath.Join(filepath.Dir(llc), tool)}, names...)
	}
	for other := ir.NewestDialect + releasesAhead; other >= ir.OldestDialect; other-- {
		names = append(names, fmt.Sprint(tool, "-", int(other)))
	}
	return firstInstalled(names...)
}

// beside returns the path of a tool in the folder where a program really is, or "".
func beside(program, tool string) string {
	path, err := exec.LookPath(program)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return ""
	}
	return filepath.Join(filepath.Dir(path), tool)
}

func firstInstalled(names ...string) string {
	for _, name := range names {
		if _, err := exec.LookPath(name); err == nil {
			return name
		}
	}
	return ""
}
