package fuzz

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/irsift/irsift/corpus"
)

// pool holds the latest programs that reached something new on one target.
type pool struct {
	members []member
	unsaved []corpus.Kept
	keptFor map[uint32]bool // what some program, now or once in it, has reached
}

// member counts, in this campaign, how often it was picked and how many kept programs came of that.
type member struct {
	text           string
	variant        uint64
	instrs, forms  int
	picks, fertile int
}

func newPool(saved []corpus.Kept) *pool {
	p := &pool{keptFor: map[uint32]bool{}}
	for _, k := range saved {
		p.admit(k)
	}
	return p
}

func (p *pool) isFull() bool { return len(p.members) >= corpus.MostKept }

func (p *pool) admit(k corpus.Kept) {
	for _, n := range k.Reach {
		p.keptFor[n] = true
	}
	if p.isFull() {
		p.members = slices.Delete(p.members, 0, 1)
	}
	p.members = append(p.members, member{text: k.Case, variant: k.Variant, instrs: strings.Count(k.Case, "\n  "), forms: len(k.Reach)})
}

// offer keeps a program if it reaches what none has, and credits the text that it was made from.
func (p *pool) offer(k corpus.Kept, parent string) {
	if k.Reach = slices.DeleteFunc(k.Reach, func(n uint32) bool { return p.keptFor[n] }); len(k.Reach) == 0 || len(k.Case) > corpus.LargestKept {
		return
	}
	if i := slices.IndexFunc(p.members, func(m member) bool { return m.text == parent }); i >= 0 {
		p.members[i].fertile++
	}
	p.admit(k)
	p.unsaved = append(p.unsaved, k)
}

// promise estimates the share of a member's offspring that will be kept. Until there
// are some, it goes by how densely the member itself was new.
func (m *member) promise() float64 {
	const programsPerPick = batchSize / seedsPerBatch
	return (float64(m.fertile) + float64(min(m.forms, 3))/2) / float64(5+m.instrs/2+m.picks*programsPerPick)
}

// pick returns the most promising of a few members.
func (p *pool) pick(random *rand.Rand) *member {
	return pickAmong(func() *member { return &p.members[random.IntN(len(p.members))] })
}

func pickAmong(draw func() *member) *member {
	best := draw()
	for range rivals {
		if m := draw(); m.promise() > best.promise() {
			best = m
		}
	}
	best.picks++
	return best
}

// seeds returns those of a batch, and the options of a mix under which half of them were new.
// Under others, the pass that they reached would seldom run.
func (p *pool) seeds(random *rand.Rand) (seeds []string, variant uint64) {
	variant = p.pick(random).variant
	var kin []*member
	for i := range p.members {
		if p.members[i].variant == variant {
			kin = append(kin, &p.members[i])
		}
	}
	for range seedsPerBatch / 2 {
		seeds = append(seeds, p.pick(random).text, pickAmong(func() *member { return kin[random.IntN(len(kin))] }).text)
	}
	return seeds, variant
}
