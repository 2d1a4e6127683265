package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/irsift/irsift/corpus"
)

func fullPool() *pool {
	saved := make([]corpus.Kept, corpus.MostKept)
	for i := range saved {
		saved[i] = corpus.Kept{Case: fmt.Sprint("old", i), Reach: []uint32{uint32(i)}}
	}
	return newPool(saved)
}

func TestAPoolTakesOnlyWhatIsNewAndDropsTheOldest(t *testing.T) {
	p := fullPool()
	p.offer(corpus.Kept{Case: "stale", Reach: []uint32{7}}, "")
	p.offer(corpus.Kept{Case: "fresh", Reach: []uint32{7, 9000}}, "")
	if len(p.unsaved) != 1 || p.unsaved[0].Case != "fresh" || !slices.Equal(p.unsaved[0].Reach, []uint32{9000}) {
		t.Errorf("it will save %+v", p.unsaved)
	}
	if len(p.members) != corpus.MostKept || p.members[0].text != "old1" {
		t.Errorf("%d members, from %s", len(p.members), p.members[0].text)
	}
}

func TestAPoolFavoursTheSmallAndTheFertile(t *testing.T) {
	p := newPool([]corpus.Kept{
		{Case: "large" + strings.Repeat("\n  add", 300), Reach: []uint32{1}}, {Case: "barren", Reach: []uint32{2}}, {Case: "fertile", Reach: []uint32{3}},
	})
	for n := range uint32(5) {
		p.offer(corpus.Kept{Case: "child", Reach: []uint32{10 + n}}, "fertile")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		p.pick(random)
	}
	if large, barren, fertile := p.members[0].picks, p.members[1].picks, p.members[2].picks; large >= barren || 3*barren >= fertile {
		t.Errorf("picks: large %d, barren %d, fertile %d", large, barren, fertile)
	}
}

func TestTheNextNightUsesThePoolAtOnceAndDoesNotFloodIt(t *testing.T) {
	g := &guide{feedback: true, steering: newSteering(400), pool: fullPool(), resumed: true}
	seeded := 0
	for n := range 40 {
		b := &batch{First: n}
		if g.plan(t.Context(), b); b.Keeps {
			t.Fatal("programs are kept while every form is new")
		}
		seeded += min(len(b.Seeds), 1)
	}
	if seeded < 10 || seeded > 30 {
		t.Errorf("%d of 40 batches have seeds", seeded)
	}
	g.steering.programs = warmUp
	b := new(batch)
	if g.plan(t.Context(), b); !b.Keeps {
		t.Error("nothing is kept later on")
	}
}
