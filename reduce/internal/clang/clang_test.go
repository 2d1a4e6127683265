package clang

import (
	"slices"
	"testing"
)

const script = `# Original command: "clang" "-cc1" "-O0" "old.c"
 "/opt/clang" "-cc1" "-triple" "armv7" "-Os" "-emit-obj" "-target-feature" "+neon" "-target-feature" "-d32" "-D" "DIR=\"/a b\"" \
 "-fdebug-compilation-dir=/src" "-dependency-file" "out/a.d" "-mllvm" "-global-isel" "-o" "a.o" "-x" "c" "a.c"
`

func TestAScriptGivesItsJob(t *testing.T) {
	jobs := Jobs(script)
	if len(jobs) != 1 {
		t.Fatalf("got %+v", jobs)
	}
	job := jobs[0].WithoutSideFiles()
	if err := job.CheckHarmless(); err != nil || job.Level() != "-Os" || job.Action != "-emit-obj" || job.Source != "a.c" {
		t.Errorf("got %+v: %v", job, err)
	}
	if got := slices.Concat(job.Backend(), job.Hidden()); !slices.Equal(got, []string{"-mattr=+neon,-d32", "-global-isel"}) {
		t.Errorf("llc gets %q", got)
	}
}

func TestRiskyOptionsAreRefused(t *testing.T) {
	for _, options := range [][]string{
		{"-load", "x.so"}, {"-fpass-plugin=x.so"}, {"-add-plugin", "x"}, {"@more"}, {"-mllvm", "-load=x.so"}, {"-mllvm", "-print-changed=diff"},
		{"-some-report=/etc/x"}, {"-module-dependency-dir", ".."}, {"-D", "-foo=/x"}, {"-working-directory", "x"},
	} {
		if (Job{Program: "clang", Options: options}).CheckHarmless() == nil {
			t.Errorf("%q is let through", options)
		}
	}
}

func FuzzJobs(f *testing.F) {
	f.Add(script)
	f.Fuzz(func(t *testing.T, text string) {
		for _, job := range Jobs(text) {
			job = job.WithoutSideFiles()
			if words := job.Essentials().Command(); job.CheckHarmless() == nil && !IsClang(words[0]) {
				t.Fatalf("%q would run", words)
			}
		}
	})
}
