package fuzz

import (
	"testing"

	"github.com/irsift/irsift/corpus"
)

func TestAStrangeHitDoesNotWaitBehindFamiliarOnes(t *testing.T) {
	hit := func(operation string) corpus.Sighting {
		return corpus.Sighting{Evidence: corpus.Evidence{Case: "define i8 @f(i8 %x) {\n  %a = add i8 %x, 1\n  %r = " + operation + " i8 9, %a\n  ret i8 %r\n}\n"}}
	}
	p, policy, reductions := new(pace), costs{gapGrowth: 1.7, familiarGrowth: 3}, 0
	p.learn(hit("udiv"), true)
	for range 1000 {
		if p.due(hit("srem"), policy) {
			reductions++
		}
	}
	if reductions < 3 || reductions > 8 || !p.due(hit("xor"), policy) {
		t.Errorf("%d of the familiar hits are reduced, or the strange one is not", reductions)
	}
}
