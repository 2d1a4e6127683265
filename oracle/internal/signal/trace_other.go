//go:build !(linux && amd64)

package signal

import (
	"errors"
	"os/exec"
)

var errSystem = errors.New("that needs Linux on x86-64")

func (*tracer) Start(*exec.Cmd) error { return errSystem }
func (*tracer) Follow(int)            {}

type sharedCode struct{ bytes []byte }

func newSharedCode(int64) (*sharedCode, error) { return nil, errSystem }
func (*sharedCode) close()                     {}

type handler struct{}

func (*handler) finish() []hit { return nil }
