package fuzz

import (
	"math/rand/v2"
	"slices"
)

// userSeeds chooses among a user's functions. Each gets a turn before any has a second, and one
// stays in play for as long as each of its turns reaches new blocks.
type userSeeds struct {
	all     []string // of which the first so many have had their turn in this round
	tried   int
	fertile []string
}

func (u *userSeeds) pick(random *rand.Rand) (seed string) {
	if len(u.fertile) > 0 && random.IntN(fertileOneIn) == 0 {
		seed, u.fertile = u.fertile[0], u.fertile[1:]
		return seed
	}
	if u.tried >= len(u.all) {
		u.tried = 0
	}
	next := u.tried + random.IntN(len(u.all)-u.tried)
	u.all[u.tried], u.all[next] = u.all[next], u.all[u.tried]
	u.tried++
	return u.all[u.tried-1]
}

func (u *userSeeds) learn(b *batch, r result) {
	for _, i := range r.Fertile {
		if seed := b.seed(i); seed != "" {
			u.fertile = append(u.fertile, seed)
		}
	}
	u.fertile = u.fertile[max(0, len(u.fertile)-mostFertile):]
	for _, i := range r.Refused {
		isRefused := func(seed string) bool { return seed == b.seed(i) }
		u.all, u.fertile = slices.DeleteFunc(u.all, isRefused), slices.DeleteFunc(u.fertile, isRefused)
	}
}
