package gen

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
)

var everything = Config{Dialect: ir.NewestDialect, CrashOnly: true, Scalable: true, Hosted: true, CPU: true, VAArg: true, Dot: true}

func featuresOf(config Config, programs uint64) []string {
	seen := map[string]bool{}
	for seed := range programs {
		for _, name := range Generate(FromSeed(seed), config).Features {
			seen[name] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func TestEveryStatementAndIntrinsicIsUsed(t *testing.T) {
	seen, wanted := featuresOf(everything, 3000), []string(nil)
	for _, f := range slices.Concat(allFeatures, flatList, hostedList, irList, cpuList, crashOnlyFeatures()) {
		wanted = append(wanted, f.name)
	}
	for _, p := range parts {
		wanted = append(wanted, p.name)
	}
	for _, op := range operations {
		if op.op == ir.OpInvalid {
			wanted = append(wanted, "llvm."+op.name)
		}
	}
	for _, name := range wanted {
		if !slices.Contains(seen, name) {
			t.Errorf("no %s", name)
		}
	}
}

func TestOnlyACrashOnlyProgramHasItsFeatures(t *testing.T) {
	seen := featuresOf(Config{Dialect: ir.NewestDialect, Scalable: true}, 500)
	for _, f := range append(crashOnlyFeatures(), feature{name: "fast-math"}) {
		isCompared := func(other feature) bool { return other.name == f.name }
		if slices.Contains(seen, f.name) && !slices.ContainsFunc(slices.Concat(hostedList, irList), isCompared) {
			t.Errorf("%s in a program that is to be compared", f.name)
		}
	}
}

func TestAnAvoidedFeatureIsNotUsed(t *testing.T) {
	for _, name := range featuresOf(everything, 1000) {
		config := everything
		config.Avoid = func(feature string) bool { return feature == name }
		for seed := range uint64(150) {
			p := Generate(FromSeed(seed), config)
			op := ir.OpNamed(name)
			if slices.Contains(p.Features, name) || slices.Contains(optionalOps, op) && strings.Contains(text.Print(p.Module), "= "+name+" ") {
				t.Errorf("seed %d has %s", seed, name)
				break
			}
		}
	}
}

// What is left is for tools that read very little.
func TestAProgramCanDoWithoutEveryFeature(t *testing.T) {
	config := Config{Dialect: ir.NewestDialect, Avoid: func(string) bool { return true }}
	for seed := range uint64(200) {
		p := Generate(FromSeed(seed), config)
		if err := verify.Module(p.Module); err != nil || len(p.Features) > 0 || len(p.Module.Funcs()) > 1 {
			t.Fatalf("seed %d: %v, %v", seed, p.Features, err)
		}
	}
}

func TestAProgramOfOneFeatureStaysSmall(t *testing.T) {
	const largest = 5000
	for _, f := range slices.Concat(allFeatures, flatList, hostedList, irList, cpuList) {
		config := everything
		config.CrashOnly, config.Avoid = false, func(name string) bool { return name != f.name && isStatement(name) }
		for seed := range uint64(200) {
			if n := Generate(FromSeed(seed), config).Module.NumInstrs(); n > largest {
				t.Fatalf("%s, seed %d: %d instructions", f.name, seed, n)
			}
		}
	}
}

func isStatement(name string) bool {
	named := func(f feature) bool { return f.name == name }
	return slices.ContainsFunc([][]feature{allFeatures, flatList, hostedList, irList, cpuList}, func(list []feature) bool { return slices.ContainsFunc(list, named) })
}
