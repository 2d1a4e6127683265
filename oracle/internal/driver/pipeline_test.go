package driver

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAMixDrawsOnWhatTheToolLists(t *testing.T) {
	var list passList
	list.read(`Module passes:
  brand-new
  print
  metarenamer
Module analyses:
  callgraph
Function passes with params:
  gvn<no-pre;pre>
  asan<kernel>
Loop passes:
  licm
Machine function passes (WIP):
  dead-mi-elimination
`)
	var all strings.Builder
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		pipeline := list.randomPipeline(random, 22, true)
		all.WriteString(strings.Join(randomHidden(random, pipeline), " ") + " =" + pipeline + "\n")
	}
	for _, want := range []string{"=brand-new", "function(gvn<pre>)", "function(loop-mssa(licm))", "function(asan)\n", "lto<O3>", "-licm-control-flow-hoisting"} {
		if !strings.Contains(all.String(), want) {
			t.Errorf("no pipeline has %q", want)
		}
	}
	for _, unwanted := range []string{"print", "metarenamer", "callgraph", "dead-mi", "asan),"} {
		if strings.Contains(all.String(), unwanted) {
			t.Errorf("a pipeline has %q", unwanted)
		}
	}
}

func TestTheNewestOptKnowsEveryNameInTheTables(t *testing.T) {
	help, err := exec.CommandContext(t.Context(), "opt-22", "--help-hidden").Output()
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	list := (&opt{tool{program: "opt-22", installed: installed{passes: new(passList)}}}).listedPasses(t.Context())
	if len(list.common) != len(commonPasses) {
		t.Errorf("it lists %d of the %d common passes", len(list.common), len(commonPasses))
	}
	for pass, options := range hiddenOptions {
		for word := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(options, " "), "|", " ")) {
			name, _, _ := strings.Cut(word, "=")
			if strings.Contains(string(help), name+" ") || strings.Contains(string(help), name+"=") {
				continue
			}
			if exec.CommandContext(t.Context(), "opt-22", "-disable-output", word).Run() != nil { // some are not even in that help
				t.Errorf("%s: it has no %s", pass, word)
			}
		}
	}
}
