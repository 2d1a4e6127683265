//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

var (
	fencedBlock   = regexp.MustCompile("(?s)```(\\w+)\n(.*?)\n```")
	programStep   = regexp.MustCompile(`(?m)^;   (.*)`)
	quotedFailure = regexp.MustCompile(`Bad machine code: [A-Za-z ]+|LLVM ERROR: [A-Za-z ]+|Stack dump`)
)

// Each of these documented bugs is filed, and its report alone must then show it.
func TestAReportStandsWithoutIrsift(t *testing.T) {
	t.Parallel()
	need(t, "llc-22", "opt-22", "lli-22", "ld.lld-22", "qemu-aarch64")
	for _, name := range strings.Fields(`instcombine-reduce-mul instcombine-fshl slp-nan mips-phi normalize-order vector-combine-nsw slp-flags globalopt-align
		amdgpu-fptoui-i1 amdgpu-or-ones amdgpu-gisel-bfe-32 aarch64-fnmadd aarch64-trunc-store riscv-select-zero arm-shift-zero
		systemz-select-half powerpc-maximumnum mips-atomic-max loongarch-lshr-one-lane riscv-ldexp opt-vectorizer-scalable arm-mve-ldexp x86-gisel-got
		newgvn-select lli:odd-vector-return`) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			db := check(corpus.Create(filepath.Join(dir, "db")))(t)
			var options corpus.ImportOptions
			name, underLLI := strings.CutPrefix(name, "lli:")
			if underLLI {
				options.Targets = []*oracle.Target{check(oracle.NewTarget(t.Context(), "lli-22", oracle.Options{}))(t)}
			}
			if strings.HasPrefix(read(t, docs+"bugs/22/"+name+".md"), "## `hang") {
				options.Timeout = 2 * time.Second
			}
			report := check(db.Import(t.Context(), []string{docs + "bugs/22/" + name + ".ll"}, options))(t)
			if len(report.Findings) != 1 {
				t.Fatalf("got %+v", report)
			}
			page := string(check(db.Export(t.Context(), report.Findings[0], corpus.ExportOptions{Format: "markdown"}))(t))
			if strings.Contains(page, "irsift check") || !underLLI && !strings.Contains(page, "godbolt.org/clientstate/") {
				t.Fatalf("the report needs irsift, or has no link:\n%s", page)
			}
			followReport(t, dir, page, report.Findings[0].Kind)
		})
	}
}

func followReport(t *testing.T, dir, page string, kind oracle.Kind) {
	blocks := map[string][]string{}
	for _, m := range fencedBlock.FindAllStringSubmatch(page, -1) {
		blocks[m[1]] = append(blocks[m[1]], m[2]+"\n")
	}
	shell := func(line string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
		cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/lib/llvm-22/bin:/usr/bin:/bin", "LLVM_DISABLE_SYMBOLIZATION=1"}
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	save := func(name, text string) { check(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))(t) }
	save("bug.ll", blocks["llvm"][0])
	command := strings.Join(blocks["sh"], "") // lli has none but its program's
	if kind == oracle.Hang {
		if output, _ := shell("timeout 2 " + command + "echo status $?"); !strings.Contains(output, "status 124") {
			t.Errorf("the command ends:\n%s\n%s", output, page)
		}
		return
	}
	output, err := shell(command)
	if kind != oracle.Miscompile {
		if quoted := quotedFailure.FindString(blocks["text"][0]); err == nil || quoted == "" || !strings.Contains(output, quoted) {
			t.Fatalf("the command gives %v:\n%s\n%s", err, output, page)
		}
		return
	}
	quoted := blocks["asm"]
	for _, block := range blocks["llvm"][1:] {
		if steps := programStep.FindAllStringSubmatch(block, -1); steps != nil {
			save("program.ll", block)
			for i, step := range steps {
				output, err := shell(step[1])
				// A tool that cannot run the program fails too, and shows nothing.
				if (err != nil) != (i == len(steps)-1) || strings.Contains(output, "not found") || strings.Contains(step[1], "| lli") && !strings.Contains(output, "wanted") {
					t.Fatalf("%s gives %v:\n%s\n%s", step[1], err, output, page)
				}
			}
			return
		} else if !strings.Contains(block, "@tgt") {
			quoted = append(quoted, block)
		}
	}
	// What no machine here is sure to get wrong must be in the output as the report quotes it.
	operations := regexp.MustCompile(`(?m)^ +(?:%\S+ = )?([a-z_]\w+(?: n[su]w)*)`).FindAllStringSubmatch(strings.Join(quoted, ""), -1)
	for _, m := range operations {
		if !strings.Contains(output, m[1]) {
			t.Errorf("the output lacks %q", m[1])
		}
	}
	if err != nil || operations == nil || t.Failed() {
		t.Fatalf("the command gives %v:\n%s\n%s", err, output, page)
	}
}
