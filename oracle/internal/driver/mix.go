package driver

import (
	"math/rand/v2"
	"strings"

	"github.com/irsift/irsift/oracle/internal/platform"
)

// This file has what the tools choose among when their options vary.

func choose(random *rand.Rand, list []string) string { return list[random.IntN(len(list))] }

// chooseWords returns one of some choices, which are separated by "|" and may be empty.
func chooseWords(random *rand.Rand, choices string) []string {
	return strings.Fields(choose(random, strings.Split(choices, "|")))
}

// randomProcessor returns nothing if the options have chosen already.
func (t *tool) randomProcessor(random *rand.Rand, choices string) []string {
	if t.options.Has("mcpu") || t.options.Has("mattr") {
		return nil
	}
	return chooseWords(random, choices)
}

// randomLevel returns nothing if the options have chosen already.
func (t *tool) randomLevel(random *rand.Rand) []string {
	if len(t.options.With(platform.Passes)) > 0 {
		return nil
	}
	return chooseWords(random, "-O0|-O1|-O2|-O2|-O3")
}
