// Package ir holds LLVM IR of releases 12 to 22 in memory.
//
// One struct, [Value], stands for instructions, parameters and constants.
// Instructions and parameters belong to one function and have dense IDs that
// index side tables; there are no use lists.
//
// Everything else is immutable and may be shared between modules and
// goroutines. A constant names a global and never points to it, and metadata
// refers to other nodes by number, so a module is copied by copying its tables:
// see [Module.Fork]. Slices that methods return must not be modified.
//
// Package text reads and writes modules, and package verify checks them.
package ir

// Pos is one more than a byte offset in the text that a module was read from.
// It is zero for what a program built.
type Pos uint32
