package guest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/plain"
)

// executable is a linked program in a folder of its own.
type executable struct {
	dir    string
	object []byte
	// missing names what it refers to and nothing defines.
	missing []string
}

const programName = "program"

func (e executable) path() string { return filepath.Join(e.dir, programName) }

// linkerArgs returns the command before the names of files.
func (m *Machine) linkerArgs() []string {
	if m.IsWasm { // a stack that overflows then traps
		return []string{m.Tools.Linker, "--stack-first", "-z", "stack-size=8388608"}
	}
	return []string{m.Tools.Linker, "-static", "-e", "_start"}
}

var undefinedSymbol = regexp.MustCompile(`undefined (?:hidden |protected )?symbol: (\S+)`)

// link lets the linker say which routines are wanted. Those that an earlier program wanted are there already.
func (m *Machine) link(ctx context.Context, dir string, object []byte) (e executable, err error) {
	e.dir, e.object = dir, object
	for tries := 0; tries == 0 || e.missing != nil && tries < mostLinks; tries++ {
		files, grew, err := m.provide(ctx, e.missing)
		if err != nil || tries > 0 && !grew {
			return e, err
		}
		var paths []string
		for i, data := range slices.Concat([][]byte{object}, files) {
			paths = append(paths, filepath.Join(dir, fmt.Sprint(i, ".o")))
			if err := os.WriteFile(paths[i], data, 0o600); err != nil {
				return e, err
			}
		}
		if e.missing, err = m.runLinker(ctx, e.path(), paths); err != nil {
			return e, err
		}
	}
	if e.missing != nil && !m.IsWasm {
		return e, errors.New("the code cannot be linked without " + plain.Line(e.missing[0]))
	}
	return e, nil
}

// mostLinks lets the routines of a program need others, and those others again.
const mostLinks = 5

// provide compiles those of some routines that the library has, and returns the files to link with. A call of
// any other ends the guest: lld would make it a jump to nowhere, or on Arm drop it. WebAssembly has a trap for it.
func (m *Machine) provide(ctx context.Context, names []string) (files [][]byte, grew bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if text, routines := m.library.module(names, m.compiled); routines != nil {
		err = m.add(ctx, m.spell(text), routines)
	}
	const mostRemembered = 1000
	if len(m.absent) > mostRemembered {
		clear(m.absent)
	}
	for _, name := range names {
		if grew = grew || m.compiled[name] || !m.IsWasm; !m.compiled[name] && !strings.ContainsAny(name, `"\`) {
			m.absent[name] = true
		}
	}
	if files = slices.Clip(m.objects); m.IsWasm {
		return files, grew, err
	}
	script := []byte("/* what nothing defines */\n")
	for _, name := range slices.Sorted(maps.Keys(m.absent)) {
		script = fmt.Appendf(script, "PROVIDE(\"%s\" = irsift.absent);\n", name)
	}
	return append(files, script), grew, err
}

const toolTimeout = 30 * time.Second

func (m *Machine) runLinker(ctx context.Context, output string, files []string) (missing []string, err error) {
	args := slices.Concat(m.linkerArgs(), []string{"--warn-unresolved-symbols", "--no-demangle", "--error-limit=0", "--threads=1", "-o", output}, files)
	exit, err := m.child(ctx, child.Spec{Args: args, Timeout: toolTimeout, MayFork: true})
	if err != nil {
		return nil, err
	}
	for _, match := range undefinedSymbol.FindAllSubmatch(exit.Stderr, -1) {
		missing = append(missing, string(match[1]))
	}
	if !exit.OK() && (missing == nil || m.IsWasm) { // a jump to nowhere may be out of range
		_, cause, _ := strings.Cut(string(exit.Stderr), "error: ")
		cause, _, _ = strings.Cut(strings.ReplaceAll(cause, filepath.Dir(output), ""), "\n")
		return nil, errors.New("the code cannot be linked: " + plain.Line(cause))
	}
	slices.Sort(missing)
	return slices.Compact(missing), nil
}

func (m *Machine) child(ctx context.Context, spec child.Spec) (child.Exit, error) {
	if child.PurposeOf(ctx) == child.Compiling {
		ctx = child.For(ctx, child.Running)
	}
	exit, err := child.Run(child.Forking(ctx), spec)
	if m.Time != nil {
		m.Time.Add(int64(exit.CPU))
	}
	return exit, err
}

// Disassemble returns an object as assembly, or "" if it cannot.
func (m *Machine) Disassemble(ctx context.Context, object []byte) string {
	if m.Tools.Disassembler == "" {
		return ""
	}
	args := []string{m.Tools.Disassembler, "-d", "--no-show-raw-insn", "--no-leading-addr", "--no-print-imm-hex", "-"}
	exit, _ := m.child(ctx, child.Spec{Args: args, Stdin: object, Timeout: toolTimeout, MayFork: true}) // no listing is an answer too
	var listing strings.Builder
	for line := range strings.Lines(string(exit.Stdout)) {
		line = strings.TrimSuffix(line, "\n")
		if strings.HasPrefix(line, "<") && strings.HasSuffix(line, ">:") {
			line = line[1:len(line)-2] + ":"
		}
		if code, _, hasTarget := strings.Cut(line, " <"); hasTarget && strings.HasSuffix(line, ">") {
			line = code + "\t"
		}
		if indented := strings.TrimLeft(line, " "); strings.HasPrefix(indented, "\t") {
			line = indented
		}
		listing.WriteString(line + "\n")
	}
	return listing.String()
}
