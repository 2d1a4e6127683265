// Package fuzz generates cases, and runs campaigns of them against compilers.
package fuzz

import (
	"github.com/irsift/irsift/fuzz/internal/cases"
	"github.com/irsift/irsift/oracle"
)

// MaxSize is the most instructions that a generated program can be asked to have.
const MaxSize = 100_000

// GenerateOptions say what case to generate.
type GenerateOptions struct {
	Target *oracle.Target
	Seed   uint64
	// Choices, if not nil, decides the case in place of the seed.
	Choices []byte
	// Size is about how many instructions; zero lets the case decide.
	Size int
}

// Generate returns a case. The same options give the same case, within one
// release of irsift.
func Generate(options GenerateOptions) *oracle.Case {
	c, _ := cases.Generate(cases.Options{Target: options.Target, Seed: options.Seed, Choices: options.Choices, Size: min(options.Size, MaxSize)})
	return c
}
