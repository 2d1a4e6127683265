package signal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/plain"
)

// Builds holds the map of each build of LLVM that has been asked for. Tools that load the
// same libraries share one. The zero value is ready, for one goroutine at a time.
type Builds struct {
	byProgram map[string]attempt
	byFiles   map[string]*Map
}

type attempt struct {
	m   *Map
	err error
}

// Of returns the map of a tool's code, or why it can have none.
func (b *Builds) Of(ctx context.Context, program string) (*Map, error) {
	if b.byProgram == nil {
		b.byProgram, b.byFiles = map[string]attempt{}, map[string]*Map{}
	}
	a, tried := b.byProgram[program]
	if !tried {
		a.m, a.err = b.open(ctx, program)
		b.byProgram[program] = a
	}
	return a.m, a.err
}

func (b *Builds) open(ctx context.Context, program string) (*Map, error) {
	paths, err := codeOf(ctx, program, new(tracer))
	if err != nil {
		return nil, err
	}
	key := strings.Join(paths, "\n")
	m := b.byFiles[key]
	if m == nil {
		m, err = newMap(ctx, program, paths)
		if err != nil {
			return nil, err
		}
		b.byFiles[key] = m
	}
	err = askVersion(ctx, program, &tracer{m: m})
	if err != nil && !m.refusesHandler.Swap(true) { // a sandbox may kill a process for what a handler needs
		err = askVersion(ctx, program, &tracer{m: m})
		m.refusesHandler.Store(err == nil)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

func newMap(ctx context.Context, program string, paths []string) (*Map, error) {
	m, err := readCode(paths)
	if err != nil {
		return nil, err
	}
	if m.hasForeignBreakpoints() {
		originals, _ := codeOf(ctx, program, &tracer{unset: loaderVariables}) // with none, the next step says what is wrong
		if err := m.restoreFrom(originals); err != nil {
			return nil, err
		}
	}
	m.setBreakpoints()
	return m, nil
}

// askVersion runs a tool under a tracer, to see that it works so.
func askVersion(ctx context.Context, program string, t *tracer) error {
	const patience = 30 * time.Second
	exit, err := t.run(ctx, child.Spec{Args: []string{program, "--version"}, Timeout: patience})
	switch {
	case errors.Is(err, os.ErrPermission):
		return errors.New("this system does not allow ptrace")
	case err != nil:
		return err
	case !exit.OK():
		line, _, _ := bytes.Cut(bytes.TrimSpace(exit.Stderr), []byte("\n"))
		return fmt.Errorf("it fails when it is traced: %s", plain.Line(exit.Signal+" "+string(line)))
	}
	return t.err
}

// codeOf returns the files that hold a tool's code: the libraries of LLVM that it loads, or else its own.
func codeOf(ctx context.Context, program string, t *tracer) ([]string, error) {
	if err := askVersion(ctx, program, t); err != nil {
		return nil, err
	}
	var libraries []string
	for _, loaded := range t.loaded {
		if strings.HasPrefix(filepath.Base(loaded.path), "libLLVM") {
			libraries = append(libraries, loaded.path)
		}
	}
	if libraries == nil {
		return []string{t.program}, nil
	}
	slices.Sort(libraries)
	return slices.Compact(libraries), nil
}
