package oracle

import (
	"errors"
	"fmt"

	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/oracle/internal/dxil"
)

// Verify checks that the file is valid IR and, if it has the triple dxil-ms-dx,
// valid DXIL. Its error is a [*text.Error], or joins several.
func (f *File) Verify() error {
	const mostShown = 20
	c, err := f.Parse()
	if err != nil {
		return err
	}
	if c.Module.Header().Triple != dxil.Triple {
		if broken, ok := errors.AsType[*verify.Error](verify.Module(c.Module)); ok {
			return f.ErrorAt(broken.Pos, broken.Cause)
		}
		return nil
	}
	var errs []error
	violations := dxil.Validate(c.Module)
	for _, v := range violations[:min(len(violations), mostShown)] {
		errs = append(errs, f.ErrorAt(v.Pos, v.Code+": "+v.Message))
	}
	if more := len(violations) - mostShown; more > 0 {
		errs = append(errs, fmt.Errorf("and %d more", more))
	}
	return errors.Join(errs...)
}
