// Package guest links a CPU's object code with a small harness, and runs it: natively, under
// QEMU's user mode, or as WebAssembly in this process.
//
// It needs no cross compiler and no C library. The harness, and the routines that backends
// call, are IR that llc compiles for the same machine, each when it is first wanted.
package guest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/irsift/irsift/oracle/internal/child"
)

// Compiler makes an object of IR.
type Compiler func(ctx context.Context, text []byte) ([]byte, error)

// Config says what to run code with.
type Config struct {
	Target
	Tools Tools
	// Compile is for the harness and the routines.
	Compile Compiler
	// Options are those of the compiler under test.
	Options string
	// Time, if not nil, counts the nanoseconds of CPU that linking and running use.
	Time *atomic.Int64
}

// Machine runs code that was compiled for one processor and ABI. It serves any number of goroutines.
type Machine struct {
	Config
	// VScales are those at which it runs code, if it has scalable vectors.
	VScales []int
	// ExcessPrecision says that it computes floats with the x87.
	ExcessPrecision bool

	library library
	// model is QEMU's processor, or empty if no QEMU is used.
	model   string
	release atomic.Int64 // of QEMU, once it has been asked

	mu       sync.Mutex
	objects  [][]byte        // of the harness and the routines
	compiled map[string]bool // those routines
	absent   map[string]bool // what programs have wanted, and the library lacks
	working  sync.Map        // of those that have been tried
}

// New returns an error that says why the code cannot be run, and what would make it run.
func New(ctx context.Context, config Config) (*Machine, error) {
	m := &Machine{Config: config, library: newLibrary(config.Target), compiled: map[string]bool{}, absent: map[string]bool{}}
	text, routines := m.harness(m.library)
	if err := m.add(ctx, text, routines); err != nil {
		return nil, err
	}
	object, err := m.Compile(ctx, []byte(m.spell(sample)))
	if err != nil {
		return nil, fmt.Errorf("a sample does not compile: %w", err)
	}
	if !bytes.HasPrefix(object, []byte("\x7fELF")) && !bytes.HasPrefix(object, []byte("\x00asm")) {
		return nil, errors.New("only ELF and WebAssembly objects are run; give a triple for Linux")
	}
	if m.Misread != nil {
		if name := m.Misread.FindString(config.Options + " " + string(object)); name != "" {
			return nil, fmt.Errorf("QEMU's user mode lacks %s", strings.TrimLeft(name, "+_"))
		}
	}
	m.chooseVScales(config.Options + " " + string(object))
	return m, m.chooseModel(ctx, object)
}

func (m *Machine) add(ctx context.Context, text string, routines []string) error {
	object, err := m.Compile(child.Forking(ctx), []byte(text))
	if err != nil {
		return fmt.Errorf("the harness does not compile: %s", err.Error()) // which is no failure of a program's
	}
	m.objects = append(m.objects, object)
	for _, name := range routines {
		m.compiled[name] = true
	}
	return nil
}

// RoutinesOf returns the routines that an object, which has been run, may call.
func (m *Machine) RoutinesOf(object []byte) []string { return m.namedIn(object, m.compiled) }

func (m *Machine) namedIn(object []byte, names map[string]bool) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(name string) bool { return !bytes.Contains(object, []byte(name)) })
}

// Meanings returns, for each routine that stands for an operation, a module whose @f is just that.
func (m *Machine) Meanings() map[string]string {
	meanings := map[string]string{}
	for name, r := range m.library {
		if r.meaning != "" {
			meanings[name] = m.spell(r.meaning)
		}
	}
	return meanings
}

// Works reports whether try accepts the meaning of a routine, if that has one. A yes is remembered.
func (m *Machine) Works(routine string, try func(meaning string) bool) bool {
	meaning := m.library[routine].meaning
	if _, works := m.working.Load(routine); works || meaning == "" {
		return true
	}
	if !try(m.spell(meaning)) {
		return false
	}
	m.working.Store(routine, true)
	return true
}

// The lengths of scalable vectors that are tried, in bits, unless the options rule them out.
const shortestVector, longestVector = 128, 512

var (
	leastLength = regexp.MustCompile(`(?:zvl|vector-bits-min[= ])(\d+)`)
	mostLength  = regexp.MustCompile(`vector-bits-max[= ]([1-9]\d*)`)
)

// chooseVScales takes the options, and the attributes in which an object names its extensions.
func (m *Machine) chooseVScales(said string) {
	least := shortestVector
	for _, match := range leastLength.FindAllStringSubmatch(said, -1) {
		bits, _ := strconv.Atoi(match[1])
		least = max(least, bits)
	}
	most := max(least, longestVector)
	if match := mostLength.FindStringSubmatch(said); match != nil {
		most, _ = strconv.Atoi(match[1])
	}
	for bits := least; m.VScaleBits > 0 && bits <= max(least, most); bits *= 2 {
		m.VScales = append(m.VScales, bits/m.VScaleBits)
	}
}

// sample has a little of what processors differ in, and shows whether a double is rounded at each step.
const sample = `@irsift.thunks = constant [1 x i8*] [i8* bitcast (void (i8*)* @sample to i8*)]
declare <8 x float> @llvm.fmuladd.v8f32(<8 x float>, <8 x float>, <8 x float>)
define void @sample(i8* %record) {
  %ints = bitcast i8* %record to <16 x i32>*
  %x = load <16 x i32>, <16 x i32>* %ints, align 64
  %above = icmp ugt <16 x i32> %x, zeroinitializer
  %sum = add <16 x i32> %x, %x
  %y = select <16 x i1> %above, <16 x i32> %sum, <16 x i32> %x
  store <16 x i32> %y, <16 x i32>* %ints, align 64
  %second = getelementptr i8, i8* %record, i32 64
  %floats = bitcast i8* %second to <8 x float>*
  %f = load <8 x float>, <8 x float>* %floats, align 64
  %g = call <8 x float> @llvm.fmuladd.v8f32(<8 x float> %f, <8 x float> %f, <8 x float> %f)
  store <8 x float> %g, <8 x float>* %floats, align 64
  %third = getelementptr i8, i8* %record, i32 128
  %double = bitcast i8* %third to double*
  %d = load double, double* %double, align 64
  %large = fadd double %d, 0x42C0000000000000
  %lost = fsub double %large, 0x42C0000000000000
  store double %lost, double* %double, align 64
  ret void
}
`

// chooseModel takes the first way of running that gets the sample right.
func (m *Machine) chooseModel(ctx context.Context, object []byte) error {
	var models []string
	if m.IsWasm || m.Native == runtime.GOARCH && runtime.GOOS == "linux" {
		models = append(models, "")
	}
	if m.Tools.Emulator != "" {
		models = append(models, m.Models...)
	}
	record := slices.Concat(bytes.Repeat([]byte{1}, 64), make([]byte, 64), bytes.Repeat([]byte{0x3f}, 64))
	problem := "install QEMU's user mode, which has qemu-" + m.QEMU
	for _, m.model = range models {
		endings, err := m.Run(ctx, object, []Call{{Record: record}})
		if err != nil {
			return err
		}
		e := endings[0]
		if e.Kind == Returned && bytes.Equal(e.Record[:64], bytes.Repeat([]byte{2}, 64)) {
			m.ExcessPrecision = !bytes.Equal(e.Record[128:136], make([]byte, 8))
			return nil
		}
		problem = "a sample of such code fails: " + cmp.Or(e.Why, m.String()+" gives a wrong result")
		if m.model != "" && e.Kind == Illegal {
			problem += "; install a newer QEMU, or give " + cmp.Or(m.Plainest, "other features")
		}
	}
	return errors.New(problem)
}

// String names what runs the code.
func (m *Machine) String() string {
	switch {
	case m.IsWasm:
		return "wazero"
	case m.model == "":
		return "this machine"
	}
	return m.Tools.Emulator
}

// IsEmulated reports whether anything but the hardware runs the code.
func (m *Machine) IsEmulated() bool { return m.IsWasm || m.model != "" }

var emulatorVersion = regexp.MustCompile(`version (\d+)\.`)

// Erratum returns an instruction of some assembly that the emulator may get wrong, or "".
func (m *Machine) Erratum(ctx context.Context, assembly func() string) string {
	for _, e := range m.Errata {
		found := regexp.MustCompile(`(?m)^\t(` + e.Instruction + `)\b`).FindStringSubmatch(assembly())
		if found == nil || m.model == "" {
			continue
		}
		if m.emulatorRelease(ctx) < e.Before {
			return strings.Fields(found[1])[0]
		}
	}
	return ""
}

// emulatorRelease returns zero, as for an old one, if it cannot tell.
func (m *Machine) emulatorRelease(ctx context.Context) int {
	if m.release.Load() == 0 {
		about, _ := m.child(ctx, child.Spec{Args: []string{m.Tools.Emulator, "--version"}, Timeout: toolTimeout})
		if match := emulatorVersion.FindSubmatch(about.Stdout); match != nil {
			release, _ := strconv.Atoi(string(match[1]))
			m.release.Store(int64(release))
		}
	}
	return int(m.release.Load())
}

// emulatorArgs returns the words before the program's name.
func (m *Machine) emulatorArgs(vscale int) []string {
	if m.model == "" {
		return nil
	}
	if vscale == 0 && m.VScales != nil {
		vscale = m.VScales[0]
	}
	bits := vscale * m.VScaleBits
	return []string{m.Tools.Emulator, "-cpu", strings.NewReplacer("BITS", strconv.Itoa(bits), "BYTES", strconv.Itoa(bits/8)).Replace(m.model)}
}
