//go:build !linux || !amd64

package child

import (
	"context"
	"errors"
)

type template struct{}

func newTemplate(context.Context, string) *template { return nil }

func (*template) run(context.Context, Spec, func(error)) (Exit, error) {
	return Exit{}, errors.ErrUnsupported
}

func (*template) close() {}
