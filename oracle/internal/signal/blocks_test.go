package signal

import (
	"debug/elf"
	"encoding/hex"
	"slices"
	"strings"
	"testing"
)

func TestWhereBlocksStart(t *testing.T) {
	for _, test := range []struct {
		name, code string
		want       []uint32
	}{
		{"a call ends no block", "e800000000 c3", []uint32{0}},
		{"a branch has two successors", "85ff 7402 ffc0 c3", []uint32{0, 4, 6}},
		{"a loop", "31c0 ffc0 75fc c3", []uint32{0, 2, 6}},
		{"padding is no block", "c3 90 0f1f00 31c0 c3", []uint32{0, 5}},
		{"endbr64", "f30f1efa 7400 c3", []uint32{0, 6}},
		{"a jump into an instruction", "7401 f0ff07 c3", []uint32{0, 2}},
		{"the compiler's own breakpoint", "7401 c3 cc c3", []uint32{0, 2, 4}},
		{"a function with AVX is left out", "7400 c5f877 c3", []uint32{}},
		{"a function that is cut short is left out", "7400 b801", []uint32{}},
	} {
		code, err := hex.DecodeString(strings.ReplaceAll(test.code, " ", ""))
		if err != nil {
			t.Fatal(err)
		}
		got, _ := findBlocks(code, []span{{0, uint32(len(code))}})
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: blocks start at %v, not %v", test.name, got, test.want)
		}
	}
}

// FuzzDecode holds that the table of shapes gives what the decoder would, whatever follows a shape.
func FuzzDecode(f *testing.F) {
	for _, code := range []string{"\x48\x8b\x04\x25", "\x66\x0f\x1f\x44", "\x0f\x84", "\x48\xb8", "\xf3\x0f\x1e\xfa", "\x66\x0f\x38\x00\xc1"} {
		f.Add([]byte(code))
	}
	f.Fuzz(func(t *testing.T, start []byte) {
		code := append(slices.Clone(start), make([]byte, 15)...)
		shape := shapeOf(code)
		for at := range code {
			other := slices.Clone(code)
			other[at] ^= 0xff
			if shape != 0 && shapeOf(other) == shape && decode(other) != decode(code) {
				t.Errorf("% x and % x have one shape, but are %v and %v", code, other, decode(code), decode(other))
			}
		}
	})
}

func TestCodeIsDividedIntoParts(t *testing.T) {
	got := divide([]symbol{
		{"_ZN4llvm6Module5printEv", 10, elf.STB_GLOBAL},
		{"_ZN4llvm8LICMPass3runEv", 20, elf.STB_GLOBAL},
		{"_ZNK4llvm15ScalarEvolution6inlineEv", 30, elf.STB_WEAK},
		{"_ZN4llvm7Unknown3runEv", 40, elf.STB_GLOBAL},
		{"_ZN4llvm16InstCombinerImpl3runEv", 50, elf.STB_GLOBAL},
		{"LLVMInitializeX86Target", 90, elf.STB_GLOBAL},
		{"_ZN4llvm99Cut", 95, elf.STB_GLOBAL},
	})
	want := []stretch{{0, other}, {20, "scalar"}, {50, "instcombine"}, {51, "x86"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
