package gcn

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var testArchs = []Arch{archs["gfx803"], archs["gfx900"], archs["gfx1010"], archs["gfx950"], archs["gfx1201"]}

// runEverywhere fails if the function k of some assembly causes an internal error.
func runEverywhere(t *testing.T, text string) {
	launch := Launch{Function: "k", Items: 2, Steps: 300, Vectors: [][]uint32{{64, 0}, {68, 0}}, OffsetRegister: 2, Scalars: []uint32{64, 0}}
	for _, arch := range testArchs {
		launch.Buffers = []Buffer{{Address: 64, Data: make([]byte, 64)}}
		m := Parse(text+"\n; ScratchSize: 16", arch) // the default takes most of a run to fill
		m.Listing("k")
		_, validating := m.Validate(launch)
		_, running := m.Run(launch)
		internal, found := errors.AsType[InternalError](errors.Join(validating, running))
		if found {
			t.Fatalf("%s\n%v", text, internal)
		}
	}
}

func TestMalformedOperandsAreNoInternalError(t *testing.T) {
	const triesEach, mostOperands = 12, 6
	pool := strings.Fields("v0 v[0:1] v255 v[252:255] v[0:40] s0 s[0:1] s[0:3] s[90:105] vcc exec exec_hi m0 null scc off 0 -1 0x12345 1.0 -v1 clamp offset:8")
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range slices.Sorted(maps.Keys(table)) {
		for try := range triesEach {
			line := name
			for range try % mostOperands {
				line += " " + pool[random.IntN(len(pool))]
			}
			runEverywhere(t, "k:\n"+line+"\n; LDSByteSize: 128")
		}
	}
}

func TestMalformedCodeIsRefused(t *testing.T) {
	for code, want := range map[string]Unsupported{
		"v_add_f32_e32 v0, v1": errTooFewOperands,
		"s_bitset0_b32 1, 2":   "a constant where a register belongs",
		",":                    "a line with no instruction",
	} {
		_, err := shade("gfx900", code)
		if !errors.Is(err, want) {
			t.Errorf("%s: %v", code, err)
		}
	}
}

func TestAPanicIsAnInternalError(t *testing.T) {
	m, launch := Parse("k:\ns_endpgm", testArchs[0]), Launch{Function: "k", Items: 1, Steps: 9, Vectors: make([][]uint32, 1)}
	m.decoded = nil // as a bug might leave it
	_, validating := m.Validate(launch)
	_, running := m.Run(launch)
	for _, err := range []error{validating, running} {
		_, found := errors.AsType[InternalError](err)
		if !found {
			t.Errorf("got %v", err)
		}
	}
}
