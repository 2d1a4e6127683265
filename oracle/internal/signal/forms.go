package signal

import (
	"hash/fnv"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/irsift/irsift/compiler/ir"
)

// A form is a kind of instruction that a compiler made, or two passes that changed a function
// one after the other. Each is hashed to a number. Databases keep those, so they must hold
// from release to release.

// mix is a step of FNV-1a on words.
func mix(h, x uint32) uint32 { return (h ^ x) * 16777619 }

func hashText(s string) uint32 {
	h := fnv.New32a()
	h.Write([]byte(s))
	return h.Sum32()
}

// sizeClass keeps apart the powers of two, and lumps what lies between two of them.
func sizeClass(n int) uint32 {
	return uint32(2*bits.Len(uint(n)) + min(bits.OnesCount(uint(n)), 2))
}

func typeClass(t *ir.Type) uint32 {
	lanes := 0
	if t.IsVector() {
		lanes = min(bits.OnesCount(uint(t.Len())), 2)
	}
	return mix(mix(uint32(t.Scalar().Kind()), sizeClass(t.Scalar().Bits())), uint32(lanes))
}

func operationOf(v *ir.Value) uint32 {
	if v.Op() == ir.OpCall {
		return hashText(v.Intrinsic())
	}
	return mix(uint32(v.Op()), uint32(v.Pred()))
}

// formsOf yields each instruction by its type, and by what gives its operands.
func formsOf(f *ir.Func, yield func(uint32)) {
	for v := range f.Instrs() {
		operation := operationOf(v)
		yield(mix(mix(operation, 1), typeClass(v.Type())))
		for i, arg := range v.Args()[:min(len(v.Args()), 3)] {
			if arg.IsLocal() && arg.Op().IsInstruction() && v.Op() != ir.OpPhi && v.Op() != ir.OpStore {
				yield(mix(mix(uint32(v.Op()), uint32(2+i)), operationOf(arg)))
			}
		}
	}
}

// Reader reads one output, which may hold many programs. It does no work until it is asked.
type Reader struct {
	module   *ir.Module
	listings func() map[string]string
	fired    func() map[string][]uint32
}

// NewReader takes the IR or the assembly that a compiler made, and its log of passes if it has one.
func NewReader(module *ir.Module, assembly func() string, log string) Reader {
	return Reader{
		module:   module,
		listings: sync.OnceValue(func() map[string]string { return splitFunctions(assembly()) }),
		fired:    sync.OnceValue(func() map[string][]uint32 { return firedPasses(log) }),
	}
}

// Forms returns what the compiler was seen to do with a function of its input.
func (r Reader) Forms(source *ir.Func) []uint32 {
	seen, name := map[uint32]bool{}, source.Name()
	if r.module != nil && r.module.Func(name) != nil {
		formsOf(r.module.Func(name), func(form uint32) { seen[form] = true })
		formsOf(source, func(form uint32) { delete(seen, form) })
	}
	for line := range strings.Lines(r.listings()[name]) {
		if len(line) > 1 && line[0] == '\t' && line[1] >= 'a' && line[1] <= 'z' {
			seen[instructionForm(line)] = true
		}
	}
	return append(slices.Sorted(maps.Keys(seen)), r.fired()[name]...)
}

// splitFunctions returns the assembly from each label that is not local to the next.
func splitFunctions(assembly string) map[string]string {
	listings, name, start, at := map[string]string{}, "", 0, 0
	for line := range strings.Lines(assembly) {
		if label, _, ok := strings.Cut(line, ":"); ok && !strings.ContainsAny(label, " \t") && !strings.HasPrefix(label, ".") && !strings.HasPrefix(label, "$") {
			listings[name], name, start = assembly[start:at], label, at
		}
		at += len(line)
	}
	listings[name] = assembly[start:]
	return listings
}

// instructionForm keeps the mnemonic, and of each operand its punctuation and its
// first letter, which most assemblers give to a class of registers.
func instructionForm(line string) uint32 {
	mnemonic, operands, _ := strings.Cut(strings.Replace(strings.TrimSpace(line), "\t", " ", 1), " ")
	h, inWord := hashText(mnemonic), false
	for i := range len(operands) {
		switch c := operands[i]; {
		case c == ';' || c == '@' || strings.HasPrefix(operands[i:], "# ") || strings.HasPrefix(operands[i:], "// "):
			return h
		case c >= '0' && c <= '9' || c == '-':
			inWord = true
		case c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '.' || c == '_':
			if !inWord && c != 'e' && c != 'r' && !strings.ContainsRune("abcdst", rune(c)) {
				h = mix(h, uint32(c))
			}
			inWord = true
		default:
			if inWord = false; c != ' ' {
				h = mix(h, uint32(c))
			}
		}
	}
	return h
}

// firedPasses reads opt's -debug-pass-manager. A pass has changed a function if
// analyses of it are invalidated afterwards.
func firedPasses(log string) map[string][]uint32 {
	pairs, last, running := map[string][]uint32{}, map[string]string{}, ""
	for line := range strings.Lines(log) {
		line = strings.TrimSpace(line)
		if rest, ok := strings.CutPrefix(line, "Running pass: "); ok {
			running, _, _ = strings.Cut(rest, " on ")
		} else if _, function, _ := strings.Cut(line, " on "); running != "" && strings.HasPrefix(line, "Invalidating analysis: ") {
			pairs[function] = append(pairs[function], hashText(last[function]+" "+running))
			last[function], running = running, ""
		}
	}
	return pairs
}
