// Package interp is the reference interpreter.
//
// LLVM IR allows a program many behaviours: undef, freeze, the bits of a NaN
// and the addresses of objects are all free choices. So there are two modes. A
// source runs in mode [Every], whose outcome covers all that it may do: bits
// that depend on a choice are marked free, what may be poison is poison, and
// what may be undefined behaviour ends the run. A compiler's output runs in
// mode [One], which makes each choice. If that one real behaviour is outside
// the source's cover, the compiler is wrong; no approximation can cause an alarm.
package interp

import (
	"fmt"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Mode says how free choices are treated.
type Mode uint8

// The modes.
const (
	Every Mode = iota
	One
)

// Limits of one run. Past them it is inconclusive.
const (
	maxMemory  = 256 << 20
	maxObjects = 1 << 22 // each takes about 300 bytes beside its contents
	maxDepth   = 20000
	maxCells   = 1 << 16 // lanes and members of one value
	maxFrame   = 1 << 22 // cells of one function
	maxWidth   = 1 << 16 // bits of one integer
	maxOutput  = 16 << 20
)

// End says how a run ended.
type End uint8

// The ends of a run.
const (
	Returned End = iota
	Exited
	Unwound   // by an exception
	Halted    // in a call that never returns
	Endless   // as has been proved
	Trapped   // by abort or llvm.trap
	Diverged  // from the events of its source
	Undefined // behaviour
	Chose     // what happens next depends on a free choice
	OutOfSteps
	Unsupported
)

var endNames = [...]string{
	"returned", "exited", "unwound", "halted", "endless", "trapped", "diverged",
	"undefined behaviour", "depends on a free choice", "out of steps", "unsupported",
}

func (e End) String() string { return endNames[e] }

// Program is a module that is translated as it runs. It serves one goroutine.
type Program struct {
	module  *ir.Module
	layout  *ir.Layout
	mode    Mode
	funcs   map[*ir.Func]*function
	symbols []symbol // by origin; the first is unused
	origins map[string]uint32
	end     uint64 // of the symbols' addresses
	cells   map[*ir.Type]int
	runs    int      // that have started
	folder  *machine // evaluates constant expressions; nil until there is one

	cbufferMembers map[string]constantMember
	worldly        *bool // see DependsOnWorld; nil until it is asked
	callsWorld     *bool // likewise
	liberties      Liberties
	mender         *mender // nil except under Mend
	histories      map[tagHistory]*tagHistory
	risky          map[string]string // see findRiskySpeculation; nil until it is needed
	named          map[string]bool   // see isCalled; nil until it is needed

	hardware
}

// Load prepares a valid module, which must not change afterwards.
func Load(m *ir.Module, mode Mode) *Program {
	p := &Program{module: m, layout: m.Layout(), mode: mode, funcs: map[*ir.Func]*function{}, cells: map[*ir.Type]int{}}
	p.ideal = mode == One
	p.placeSymbols()
	return p
}

// Module returns the module that was loaded.
func (p *Program) Module() *ir.Module { return p.module }

// Options tune a run.
type Options struct {
	Steps int64
	Seed  uint64 // of the choices in mode One
	// Breach, if set, is told of each poison flag that does not hold. If it
	// returns true, the run goes on as if the flag were absent.
	Breach func(*ir.Value, ir.Flags) bool
	// Misaligned, if set, is told of each pointer that is less aligned than
	// stated, and the run goes on as most hardware would.
	Misaligned func(at *ir.Value)
	// Trace keeps the last value of each instruction for [Outcome.Constant].
	Trace bool
	// Floats, if set, is told of the kinds of float that each instruction takes and gives.
	Floats func(*ir.Value, FloatKinds)
	Watch  *Watch
	// WaveSize is the GPU's; 64 if it is zero.
	WaveSize int

	// Events lets a source call unknown functions and use foreign memory, and counts a
	// trap, an exception and an endless loop as ends. Only a run with Against can be compared with it.
	Events bool
	// Against is the cover of a source that ran with Events. An output's events are checked
	// against that source's, and get the same answers.
	Against []*Outcome
	// Batch is what the compiler was given: that source, perhaps among others.
	Batch *ir.Module

	path   uint
	source *Outcome // one of Against
}

// Outcome is what a run did.
type Outcome struct {
	End    End
	Why    string    // unless it returned or exited
	At     *ir.Value // the instruction that ended it, if any did
	Stdout []byte
	Status int // given to exit, or returned as an integer
	Steps  int64
	// Doubtful says that a load gave undef or poison, or a branch was a free choice.
	Doubtful bool
	// Beyond says how the run would have gone wrong, had the call that halted it returned.
	Beyond string

	result     []cell
	resultType *ir.Type
	machine    *machine
	consulted  bool     // the machine's when the run ended, as a comparison may consult the source too
	broken     []string // see stop; these two are for Mend
	culprits   []site
}

// Drew reports whether another seed might have given another outcome.
func (o *Outcome) Drew() bool { return o.machine.drew }

// Finished reports whether the run's results can be compared.
func (o *Outcome) Finished() bool { return o.End < Trapped || o.End == Trapped && o.machine.events }

// stop unwinds a run.
type stop struct {
	end End
	why string
	// broken has the keywords of which one has been broken, if that is the undefined behaviour.
	broken []string
}

func breaks(why, keywords string) { panic(&stop{Undefined, why, strings.Fields(keywords)}) }
func undefined(why string)        { panic(&stop{end: Undefined, why: why}) }
func unsupported(why string)      { panic(&stop{end: Unsupported, why: why}) }
func chose(why string)            { panic(&stop{end: Chose, why: why}) }

// InternalError starts the reason of a run that a bug of ours ended.
const InternalError = "internal error"

// attempt returns the stop that ended work, or nil.
func attempt(work func()) (stopped *stop) {
	defer func() {
		if r := recover(); r != nil {
			var ours bool
			if stopped, ours = r.(*stop); !ours {
				stopped = &stop{end: Unsupported, why: fmt.Sprintf("%s: %v", InternalError, r)}
			}
		}
	}()
	work()
	return nil
}

// Run runs the module's constructors and then a function that it defines. In mode
// Every it follows one path; see [Program.Cover].
func (p *Program) Run(f *ir.Func, input Input, options Options) *Outcome {
	if input.VScale != 0 && p.vscale == 0 && (p.ideal || p.takesVScale) {
		return p.runScaled(f, input, options)
	}
	if len(options.Against) == 0 {
		return p.run(f, input, options)
	}
	// The paths of a cover may have different events, and the output need follow only one.
	var furthest *Outcome
	for _, options.source = range options.Against {
		o := p.run(f, input, options)
		if len(options.Against) == 1 || !o.consulted || Compare(options.source, o) == nil {
			return o
		}
		if furthest == nil || o.machine.position > furthest.machine.position {
			furthest = o
		}
	}
	return furthest
}

func (p *Program) run(f *ir.Func, input Input, options Options) *Outcome {
	p.runs++
	m := spareMachines.Get().(*machine).start(p, options)
	o := &Outcome{machine: m, resultType: f.Result()}
	m.entry = f
	stopped := attempt(func() {
		p.screenSpeculation(f)
		m.placeBuffers(input)
		if m.source != nil {
			m.screenVariables()
		}
		m.runConstructors()
		o.result = m.runItems(p.function(f), input)
	})
	switch {
	case stopped != nil:
		o.End, o.Why, o.Status = stopped.end, stopped.why, m.status
		if m.at != nil {
			o.At = m.at.v
		}
		if p.mender != nil {
			o.broken, o.culprits = stopped.broken, m.culprits()
		}
	case f.Result().IsInt():
		o.Status = int(int32(o.result[0].bits))
	}
	if o.End >= Undefined && options.Events && !strings.HasPrefix(o.Why, InternalError) {
		m.haltEarlier(o)
	}
	o.Stdout, o.Steps, o.Doubtful = m.stdout, options.Steps-m.steps, m.loaded != 0 || m.forks > 0
	o.consulted = m.consulted
	return o
}

// mostPaths bounds the runs of one cover.
const mostPaths = 16

// Cover runs a function in mode Every, once for each way that its branches on
// free choices can go. If one run does not finish, it returns only that.
func (p *Program) Cover(f *ir.Func, input Input, options Options) (outcomes []*Outcome) {
	type fork struct{ path, decided uint }
	var held uint64 // the outcomes share the limit of memory, as all are kept
	for open := []fork{{}}; len(open) > 0; open = open[1:] {
		options.path = open[0].path
		o := p.Run(f, input, options)
		if held += o.machine.peak; o.Finished() && (len(outcomes) == mostPaths || held > maxMemory) {
			o.End, o.Why = Chose, "too many branches"
		}
		if !o.Finished() {
			return []*Outcome{o}
		}
		outcomes = append(outcomes, o)
		for bit := open[0].decided; bit < o.machine.forks; bit++ {
			open = append(open, fork{options.path | 1<<bit, bit + 1})
		}
	}
	return outcomes
}

// count returns how many cells hold a value of type t.
func (p *Program) count(t *ir.Type) int {
	switch t.Kind() {
	case ir.KindVoid, ir.KindMetadata, ir.KindToken:
		return 0
	case ir.KindInt, ir.KindFloat, ir.KindPointer:
		if width := p.layout.Bits(t); width > maxWidth {
			unsupported(fmt.Sprintf("the type %s, which is wider than the limit of %d bits", t, maxWidth))
		} else if t.IsPointer() && width > 64 {
			unsupported("the type " + t.String())
		}
		return 1
	}
	if isHandle(t) {
		return 1
	}
	n, known := p.cells[t]
	if known {
		return n
	}
	switch {
	case !t.IsSized() || t.IsScalable() || t.Kind() == ir.KindTarget:
		unsupported("the type " + t.String())
	case t.Kind() == ir.KindStruct:
		for _, field := range t.Fields() {
			n += p.count(field)
		}
	default:
		n = min(t.Len(), maxCells+1) * p.count(t.Elem())
	}
	if n > maxCells || t.Len() > maxCells {
		unsupported(fmt.Sprintf("a value with more members than the limit of %d", maxCells))
	}
	p.cells[t] = n
	return n
}

// appendLeaves appends the scalar type of each cell of a value of type t.
func appendLeaves(leaves []*ir.Type, t *ir.Type) []*ir.Type {
	if t.IsInt() || t.IsFloat() || t.IsPointer() {
		return append(leaves, t)
	}
	if isHandle(t) {
		return append(leaves, ir.I32)
	}
	for i := range t.Len() {
		leaves = appendLeaves(leaves, t.Member(i))
	}
	return leaves
}

// Leaves returns the scalar types that make up t, in the order of an [Arg]'s
// lanes, or false if values of t cannot be interpreted.
func (p *Program) Leaves(t *ir.Type) ([]*ir.Type, bool) {
	if p.ideal {
		t = scaledType(t, MaxVScale)
	}
	if attempt(func() { p.count(t) }) != nil || holdsHandle(t) {
		return nil, false
	}
	return appendLeaves(nil, t), true
}

// RefusedParam says why a function can be given no inputs.
func RefusedParam(m *ir.Module, f *ir.Func) string {
	p := Load(m, Every)
	for _, param := range f.Params() {
		if s := attempt(func() { p.count(param.Type()) }); s != nil {
			return s.why
		}
	}
	return "a type that cannot be interpreted"
}
