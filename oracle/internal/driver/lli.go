package driver

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// lli compiles a program for this machine as it runs it.
type lli struct{ tool }

func newLLI(t tool) Tunable { return &lli{t} }

func (l *lli) Traits() Traits {
	profile := l.backendProfile(l.options.Machine(l.triple))
	profile.Layout = l.layout
	return Traits{Tool: l.name, Profile: profile, Batches: true, Verifies: true, Backend: platform.HostBackend()}
}

const trivialMain = "define i32 @main() {\n  ret i32 0\n}\n"

// hostSample exits with the alignment of i128 if the machine is little-endian,
// with pointers of 64 bits and i64 aligned as they are. LLVM 15 on reads it too.
const hostSample = `define i32 @main() {
  %a = alloca i64
  store i64 1, i64* %a
  %b = bitcast i64* %a to i8*
  %first = load i8, i8* %b
  %end = getelementptr { i8, i8*, i8, i64 }, { i8, i8*, i8, i64 }* null, i32 1
  %size = ptrtoint { i8, i8*, i8, i64 }* %end to i8
  %sum = add i8 %size, %first
  %usual = icmp eq i8 %sum, 33
  %wide = getelementptr { i8, i128 }, { i8, i128 }* null, i32 0, i32 1
  %align = ptrtoint i128* %wide to i32
  %status = select i1 %usual, i32 %align, i32 0
  ret i32 %status
}
`

// Probe also asks lli for its layout. Programs are written for that and sent without one.
func (l *lli) Probe(ctx context.Context) (err error) {
	if err := l.askVersion(ctx); err != nil {
		return err
	}
	l.baseline, _, err = newBaseline(ctx, l.command, trivialMain)
	if err != nil {
		return err
	}
	exit, err := l.command.Run(ctx, []byte(hostSample), false)
	if err != nil {
		return err
	}
	if exit.Status != 8 && exit.Status != 16 {
		return errors.New("lli can be judged only on a little-endian machine of 64 bits")
	}
	l.layout, err = ir.ParseLayout("e-i64:64-i128:" + strconv.Itoa(8*exit.Status) + "-f80:128-n8:16:32:64-S128")
	return err
}

func (l *lli) Compile(_ context.Context, job Job) (*Output, error) {
	execute := func(ctx context.Context, program []byte) (child.Exit, error) {
		exit, err := compile(ctx, l.name, l.commandFor(job), program)
		if f, failed := errors.AsType[*Failure](err); failed {
			f.Backend = platform.HostBackend()
		}
		return exit, err
	}
	return &Output{Code: JIT, Profile: l.Traits().Profile, Execute: execute}, nil
}

func (l *lli) RandomOptions(_ context.Context, random *rand.Rand) []string {
	// These only take features away, as lli must run what it compiles.
	const processors = "||-mattr=-avx512f|-mattr=-avx2|-mattr=-avx|-mattr=-sse4.1"
	return append(l.randomProcessor(random, processors), l.randomLevel(random)...)
}
