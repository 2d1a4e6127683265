package gcn

import "fmt"

// An instruction ends a run by a panic with a *Fault or an Unsupported, which spares
// each of them an error result. Any other panic is a bug of this package.

// Fault is a breach of the machine's rules by the code.
type Fault struct {
	Kind        string // one of a few phrases
	What        string
	Instruction string
}

func (f *Fault) Error() string { return f.What + ", at: " + f.Instruction }

// The kinds of faults.
const (
	BadAccess   = "bad memory access"
	MissingWait = "missing wait"
	Undeclared  = "undeclared register"
	BadJump     = "bad jump"
)

// Unsupported names what the emulator cannot run.
type Unsupported string

func (u Unsupported) Error() string { return "unsupported: " + string(u) }

func refuse(what string) { panic(Unsupported(what)) }

func fault(kind, what string) { panic(&Fault{Kind: kind, What: what}) }

// InternalError is a panic of the emulator or the validator. It says
// nothing about the code that they were given.
type InternalError string

func (e InternalError) Error() string { return "the emulator: " + string(e) }

// errorOf returns the error for what was recovered at an instruction, or nil for nil.
func errorOf(recovered any, instruction string) error {
	switch r := recovered.(type) {
	case nil:
		return nil
	case *Fault:
		r.Instruction = instruction
		return r
	case Unsupported:
		return r
	}
	return InternalError(fmt.Sprintf("%v, at: %s", recovered, instruction))
}
