package inputs

import (
	"bytes"
	"os"
	"testing"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/interp"
)

func TestDispatchBindsEachRegister(t *testing.T) {
	src, err := os.ReadFile("../interp/testdata/compute/source.ll")
	if err != nil {
		t.Fatal(err)
	}
	m, err := text.Source{Text: string(src)}.Parse()
	if err != nil {
		t.Fatal(err)
	}
	p, f := interp.Load(m, interp.Every), m.Func("main")
	chooser, _ := New(p, f, nil, Tame, 1)
	const items = 128
	input := chooser.Dispatch(f, items)
	for i, b := range input.Buffers {
		if want := map[int]int{2: items * threadBytes, 9: items * threadBytes}[i]; len(b.Data) != want {
			t.Fatalf("buffer %d has %d bytes, not %d", i, len(b.Data), want)
		}
	}
	if data := input.Buffers[9].Data; bytes.Equal(data[:threadBytes], data[threadBytes:2*threadBytes]) {
		t.Error("two threads have the same values")
	}
	if o := p.Run(f, input, interp.Options{Steps: 1 << 20}); !o.Finished() {
		t.Error(o.Result())
	}
}
