package guest

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/irsift/irsift/oracle/internal/child"
)

// wasmPages bounds a module's memory to 256 MiB.
const wasmPages = 4096

// boundedBuffer takes what it has room for.
type boundedBuffer struct {
	data []byte
	room int
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > b.room {
		return 0, child.Output
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

// runWasm runs a module as if it were a process, with a trap for a signal. The module can reach
// only its stdin and stdout. wazero's interpreter starts far sooner than its compiler.
func runWasm(ctx context.Context, path string, stdin []byte, timeout time.Duration) (exit child.Exit, err error) {
	module, err := os.ReadFile(path)
	if err != nil {
		return exit, err
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	features := api.CoreFeaturesV2 | experimental.CoreFeaturesThreads | experimental.CoreFeaturesTailCall
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter().WithCoreFeatures(features).WithMemoryLimitPages(wasmPages).WithCloseOnContextDone(true))
	defer runtime.Close(ctx)
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, runtime); err != nil {
		return exit, err
	}
	compiled, err := runtime.CompileModule(ctx, module)
	if err != nil {
		return child.Exit{Status: 1, Stderr: []byte(err.Error())}, ctx.Err()
	}
	const mostPrinted = 1 << 20
	stdout := &boundedBuffer{room: len(stdin) + mostPrinted}
	_, err = runtime.InstantiateModule(limited, compiled, wazero.NewModuleConfig().WithStdin(bytes.NewReader(stdin)).WithStdout(stdout))
	exit.Stdout = stdout.data
	switch ended, isExit := errors.AsType[*sys.ExitError](err); {
	case err == nil:
	case limited.Err() != nil:
		exit.Exceeded = child.Time
	case isExit:
		exit.Status = int(ended.ExitCode())
	case strings.Contains(err.Error(), "stack trace:\n\t.undefined"): // the stub that the linker has made
		exit.Status = callsAbsent
	default:
		first, _, _ := strings.Cut(err.Error(), "\n")
		if _, trap, isTrap := strings.Cut(first, "wasm error: "); isTrap {
			exit.Status, exit.Signal = -1, "the trap "+trap
		} else {
			exit.Status, exit.Stderr = 1, []byte(first)
		}
	}
	return exit, ctx.Err()
}
