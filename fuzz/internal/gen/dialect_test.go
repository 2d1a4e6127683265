package gen

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
)

// LLVM gives attributes to the intrinsics that it knows, and takes any other for a plain function.
// A guard alone has none.
var unknownIntrinsic = regexp.MustCompile(`(?m)^declare .*@llvm\..*\)$`)

func TestEachReleaseReadsItsDialect(t *testing.T) {
	for dialect := ir.OldestDialect; dialect <= ir.NewestDialect; dialect++ {
		tool := fmt.Sprint("opt-", dialect)
		t.Run(tool, func(t *testing.T) {
			if _, err := exec.LookPath(tool); err != nil {
				if os.Getenv("CI") == "true" && (dialect == 14 || dialect == ir.NewestDialect) {
					t.Fatal(err)
				}
				t.Skip(err)
			}
			for _, config := range []Config{{}, {Hosted: true}, {CrashOnly: true, Scalable: true, Hosted: true, BFloat: true, X87: true}, {Layout: gpuLayout, Arch: "amdgcn", GPU: 9, Kernel: true, Shader: true}} {
				config.Dialect = dialect
				cmd, stderr := exec.CommandContext(t.Context(), tool, "-S"), new(bytes.Buffer)
				cmd.Stdin, cmd.Stderr = bytes.NewReader(text.Append(nil, together(config, 500))), stderr
				output, err := cmd.Output()
				if err != nil {
					t.Errorf("%+v: %v: %.600s", config, err, stderr)
				} else if line := unknownIntrinsic.Find(bytes.ReplaceAll(output, []byte("@llvm."+guardIntrinsic), nil)); line != nil {
					t.Errorf("%+v: %s", config, line)
				}
			}
		})
	}
}

// together returns one module with so many programs.
func together(config Config, programs uint64) *ir.Module {
	all, nodes := new(ir.Module), map[uint32]*ir.Node{}
	for seed := range programs {
		config.Prefix = fmt.Sprint("p", seed, ".")
		m, first := Generate(FromSeed(seed), config).Module, uint32(len(nodes))
		renumber := func(meta ir.Meta) ir.Meta {
			if meta.Kind() == ir.MetaRef {
				return ir.RefMeta(first + meta.Ref())
			}
			return meta
		}
		all.SetHeader(m.Header())
		for id, node := range m.Nodes() {
			nodes[first+id] = node.Map(renumber)
		}
		for _, g := range m.Globals() {
			all.PutGlobal(g)
		}
		for _, f := range m.Funcs() {
			all.PutFunc(f)
			for v := range f.Instrs() {
				v.SetAttachments(v.Attachments().Map(renumber))
			}
		}
	}
	all.SetNodes(maps.All(nodes))
	return all
}
