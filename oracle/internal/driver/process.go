package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/crash"
)

// refusal matches a fatal error with which LLVM says that it is not meant to do something.
var refusal = regexp.MustCompile(`(?i)LLVM ERROR: .*(unsupported|unimplemented|not (yet |currently )?(supported|implemented)|` +
	`(does not|doesn't|don't|do not) support|only support|could not be resolved|for scalable vectors is undefined|no libcall available)`)

// compile runs a compiler, and reads how it ended. Its error is as that of [Driver.Compile].
func compile(ctx context.Context, tool string, command Command, module []byte) (child.Exit, error) {
	exit, err := command.Run(ctx, module, true)
	if err != nil {
		return exit, err
	}
	err = ReadExit(tool, exit)
	f, failed := errors.AsType[*Failure](err)
	if failed && f.Kind == crash.Crashed && refusal.MatchString(f.Message) {
		f.Kind = crash.Declined
	}
	return exit, err
}

const trivial = "define void @f() {\n  ret void\n}\n"

// baseline is a trivial module that a program has been seen to take. If it later fails
// on that, the program is broken, and its other failures show no bug.
type baseline struct {
	module string
	wrote  bool
	// noise is what it wrote to stderr, as a wrapper or the loader may on every run.
	noise string
}

func newBaseline(ctx context.Context, command Command, module string) (baseline, []byte, error) {
	exit, err := command.succeed(ctx, []byte(module))
	return baseline{module, len(bytes.TrimSpace(exit.Stdout)) > 0, string(exit.Stderr)}, exit.Stdout, err
}

func (b baseline) check(ctx context.Context, command Command) error {
	now, _, err := newBaseline(ctx, command, b.module)
	if err == nil && b.wrote && !now.wrote {
		return fmt.Errorf("%s writes nothing", command)
	}
	return err
}
