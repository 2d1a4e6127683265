package mir

import (
	"os"
	"strings"
	"testing"

	"github.com/irsift/irsift/reduce/internal/search"
)

func sample(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/loop.mir")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func printed(file *File) string {
	c, _ := Render(file)
	return string(c.Text)
}

func TestEditsKeepTheFunctionWhole(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*function)
		want string
	}{
		"a deleted result gets a stand-in": {
			func(f *function) { f.remove(func(in instr) bool { return strings.Contains(in.text, "UDIVWr") }) },
			"%2:gpr32 = PHI %0, %bb.0, %3, %bb.2\n    %3:gpr32 = IMPLICIT_DEF\n",
		},
		"a result that loses its use is kept alive": {
			func(f *function) { f.remove(func(in instr) bool { return strings.Contains(in.text, "UDIVWr") }) },
			"%1:gpr32 = COPY $w1\n    INLINEASM &\"\", 1, implicit %1\n",
		},
		"edges lead on past a block that goes": {
			func(f *function) { f.bypass(map[int]bool{2: true}) },
			"bb.1:\n    successors: %bb.3\n    %2:gpr32 = PHI %0, %bb.0\n",
		},
	} {
		file, err := Parse(sample(t))
		if err != nil {
			t.Fatal(err)
		}
		if c.edit(file.funcs[0]); !strings.Contains(printed(file), c.want) {
			t.Errorf("%s:\n%s", name, printed(file))
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse(text)
		if err != nil {
			return
		}
		before := printed(file)
		opening, cycle, naming := Plan()
		for _, step := range append(append(opening, cycle...), naming) {
			for _, offer := range step.List(file) {
				printed(step.Apply(file, []search.Item{offer.Item}))
			}
			if after := printed(file); after != before {
				t.Fatalf("%s has changed the file that it was given:\n%s", step.Name, after)
			}
		}
	})
}
