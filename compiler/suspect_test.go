package compiler_test

import (
	"testing"

	"github.com/irsift/irsift/compiler"
	"github.com/irsift/irsift/compiler/ir/text"
)

func TestSuspectIsTheStageThatTookARisk(t *testing.T) {
	branch := func(on, joined string) string {
		return "%c = icmp eq i32 " + on + ", 0\nbr i1 %c, label %then, label %join\nthen:\nbr label %join\n" +
			"join:\n%r = phi float [ 1.0, %entry ], [ " + joined + ", %then ]\nret float %r"
	}
	for _, test := range []struct{ want, body string }{
		{"select", "ret float %x"},
		{"select", branch("%scalar", "2.0")},
		{"structure", branch("%lane", "%x")},
		{"frame", "%p = alloca float, addrspace(5)\nstore float %x, ptr addrspace(5) %p\n%r = load float, ptr addrspace(5) %p\nret float %r"},
		// The sum is uniform, but only the vector unit can compute it.
		{"uniformity", "%f = bitcast i32 %scalar to float\n%sum = fadd float %f, 1.0\n%n = bitcast float %sum to i32\n" + branch("%n", "2.0")},
	} {
		m, err := text.Source{Text: "define amdgpu_ps float @f(i32 inreg %scalar, i32 %lane, float %x) {\nentry:\n" + test.body + "\n}"}.Parse()
		if err != nil {
			t.Fatal(err)
		}
		c, err := compiler.New(compiler.Options{Backend: "amdgpu", Passes: []string{}})
		if err != nil {
			t.Fatal(err)
		}
		output, err := c.Compile(m)
		if err != nil || output.Suspect("f") != test.want {
			t.Errorf("%s\ngot %q, want %q: %v", test.body, output.Suspect("f"), test.want, err)
		}
	}
}
