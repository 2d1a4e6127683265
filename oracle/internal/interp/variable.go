package interp

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Other modules may have written a variable that they can name before they call a function
// of this one. So half of the worlds give such variables contents of their own, by type.
// That also takes a run past a pointer that starts out null.

// PlainWorlds is how many of the first worlds leave the variables as they are initialised.
const PlainWorlds = 16

// mostInventedBytes bounds the cost of a run that uses a large array. The rest of one is zero.
const mostInventedBytes = 1 << 13

// DependsOnWorld reports whether [Input.World] has more to choose than the bytes of declared variables.
func (p *Program) DependsOnWorld() bool {
	if p.worldly == nil {
		p.worldly = new(p.CallsWorld() || slices.ContainsFunc(p.module.Globals(), isOpenVariable))
	}
	return *p.worldly
}

// CallsWorld reports whether the module may call an unknown function, or be given variable arguments.
func (p *Program) CallsWorld() bool {
	if p.callsWorld == nil {
		p.callsWorld = new(slices.ContainsFunc(p.module.Funcs(), p.needsWorld))
	}
	return *p.callsWorld
}

func (p *Program) needsWorld(f *ir.Func) bool {
	if f.IsDecl() {
		_, inLibrary := library[f.Name()]
		_, isHosted := hostedLibrary[f.Name()]
		return !inLibrary && !isHosted && !ir.IsIntrinsic(f.Name()) && mathBase(f.Name()) == ""
	}
	for v := range f.Instrs() {
		if v.Op().IsCall() && v.Callee() == "" {
			return true
		}
	}
	return f.ValueType().IsVariadic()
}

// isOpenVariable reports whether other modules can write a global.
func isOpenVariable(g *ir.Global) bool {
	return g.Kind() == ir.GlobalVariable && isPublic(&g.Symbol) && g.ValueType().IsSized()
}

// inventsContents reports whether the world chooses what a variable holds at first. It cannot
// where there are constructors, which GlobalOpt may run ahead of time on the initialisers.
func (m *machine) inventsContents(name string) bool {
	if !m.events || m.worldSeed < PlainWorlds || mix(m.worldSeed)&1 == 0 {
		return false
	}
	source, entry := m.module, m.entry
	if m.source != nil {
		source, entry = m.source.machine.module, m.source.machine.entry
	}
	g := source.Global(name)
	return g != nil && isOpenVariable(g) && (g.Init() == nil || entry.Name() != "main" && source.Global("llvm.global_ctors") == nil)
}

// screenVariables gives up on an output that has taken for its own a variable whose contents the world chose.
func (m *machine) screenVariables() {
	source := m.source.machine
	for _, id := range source.touched {
		o := source.object(id)
		if o.kind != globalObject || !m.inventsContents(o.symbol.Name()) {
			continue
		}
		m.consulted = true
		if g := m.module.Global(o.symbol.Name()); g == nil || !isOpenVariable(g) || m.layout.Size(g.ValueType()) != m.layout.Size(o.symbol.ValueType()) {
			unsupported("@" + o.symbol.Name() + ", which other modules can no longer write")
		}
	}
}

func (m *machine) inventVariable(o *object) {
	name := fnv.New64a()
	name.Write([]byte(o.symbol.Name()))
	t := o.symbol.ValueType()
	if m.source != nil { // whose type may be spelled differently
		t = m.source.machine.module.Global(o.symbol.Name()).ValueType()
	}
	o.set(0, o.size, cell{})
	m.inventValue(o, 0, t, rand.New(rand.NewPCG(name.Sum64(), m.worldSeed)))
}

// inventValue writes small numbers, and pointers to foreign memory. Any other type stays zero.
func (m *machine) inventValue(o *object, at uint64, t *ir.Type, dice *rand.Rand) {
	var value uint64
	switch size := m.layout.StoreSize(t); {
	case t.HoldsScalable() || size == 0 || at+size > o.size:
		return
	case t.IsAggregate() || t.IsVector() && isSimple(m.layout.Bits(t.Elem())):
		for i := 0; i < t.Len() && at+m.memberOffset(t, i) < mostInventedBytes; i++ {
			m.spend(1)
			m.inventValue(o, at+m.memberOffset(t, i), t.Member(i), dice)
		}
		return
	case t.IsVector() || !isSimple(m.layout.Bits(t)):
		return
	case t.IsPointer() && size == m.layout.StoreSize(ir.Ptr) && size >= 4:
		value = m.foreignPointer(dice.Uint64(), 16).bits
	case t.IsFloat():
		value = formatOf(t).encode(worldFloats[dice.IntN(calmFloats)])
	case t.IsInt():
		value = dice.Uint64N(1 << dice.IntN(6))
	}
	m.writeScalar(&o.contents, at, m.layout.StoreSize(t), &cell{bits: value})
}

func (p *Program) memberOffset(t *ir.Type, i int) uint64 {
	if t.IsVector() {
		return uint64(i) * p.layout.StoreSize(t.Elem())
	}
	return p.layout.Offset(t, i)
}
