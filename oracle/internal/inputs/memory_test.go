package inputs

import (
	"fmt"
	"slices"
	"testing"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/interp"
)

func TestMemoryIsFilledWhateverIsLoaded(t *testing.T) {
	for _, loaded := range []string{"i1", "i128", "i8388608", "fp128", "ptr", `target("opaque")`} {
		t.Run(loaded, func(t *testing.T) {
			m, err := text.Source{Text: fmt.Sprintf("define void @f(ptr %%p) {\n%%v = load %s, ptr %%p\nret void\n}", loaded)}.Parse()
			if err != nil {
				t.Fatal(err)
			}
			chooser, _ := New(interp.Load(m, interp.Every), m.Func("f"), nil, Tame, 1)
			const count = 64
			chosen, _ := chooser.Inputs(count)
			filled := 0
			for input := range chosen {
				if slices.Max(input.Buffers[0].Data) > 0 {
					filled++
				}
			}
			if filled < count*3/4 {
				t.Errorf("only %d of %d buffers hold anything but zeros", filled, count)
			}
		})
	}
}
