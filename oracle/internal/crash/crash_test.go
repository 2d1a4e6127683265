package crash

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite what the fixtures expect")

const fixtureFile = "testdata/reports.txtar"

type fixture struct{ name, signal, want, stderr string }

func fixtures(tb testing.TB) (archive *txtar.Archive, all []fixture) {
	archive, err := txtar.ParseFile(fixtureFile)
	if err != nil {
		tb.Fatal(err)
	}
	for _, file := range archive.Files {
		head, stderr, _ := strings.Cut(string(file.Data), "\n=\n")
		signal, _, _ := strings.Cut(strings.TrimPrefix(head, "signal:"), "\n")
		all = append(all, fixture{file.Name, strings.TrimSpace(signal), head, stderr})
	}
	return archive, all
}

func named(t *testing.T, name string) fixture {
	_, all := fixtures(t)
	i := slices.IndexFunc(all, func(f fixture) bool { return f.name == name })
	if i < 0 {
		t.Fatalf("no fixture is named %q", name)
	}
	return all[i]
}

func summary(signal string, f Failure) string {
	lines := []string{strings.TrimSpace("signal: " + signal)}
	for _, field := range [][2]string{
		{"kind", []string{"declined", "crashed", "invalid", "hung"}[f.Kind]}, {"pass", f.Pass}, {"function", f.Function},
		{"place", f.Place}, {"frames", strings.Join(f.Frames, " < ")}, {"message", f.Message}, {"key", f.Key},
	} {
		if field[1] != "" {
			lines = append(lines, field[0]+": "+field[1])
		}
	}
	return strings.Join(lines, "\n")
}

func TestRead(t *testing.T) {
	archive, all := fixtures(t)
	for i, f := range all {
		got := summary(f.signal, Read(f.stderr, f.signal))
		archive.Files[i].Data = []byte(got + "\n=\n" + f.stderr)
		if got != f.want && !*update {
			t.Errorf("%s:\n%s\nwant\n%s", f.name, got, f.want)
		}
	}
	if !*update {
		return
	}
	err := os.WriteFile(fixtureFile, txtar.Format(archive), 0o644)
	if err != nil {
		t.Fatal(err)
	}
}

func TestEachFormHasAFixture(t *testing.T) {
	for _, form := range forms {
		r := newReport(named(t, form.name).stderr)
		line, found := form.find(r.lines, 0, len(r.lines))
		chosen, _, _ := r.findMessage()
		if !found || form.read(line) != chosen {
			t.Errorf("the fixture %q is not read by its row", form.name)
		}
	}
}

func TestWhatChangesAKey(t *testing.T) {
	for _, test := range []struct {
		fixture, old, new string
		sameKey, samePin  bool
	}{
		{"glibc assert", "To = llvm::Instruction", "To = llvm::Constant", false, false},
		{"glibc assert", "visitAdd", "visitSub", false, false},
		{"glibc assert", "h:578", "h:560", true, true},
		{"glibc assert", "[with To = llvm::Instruction; From", "[To = llvm::Instruction, From", true, true},
		{"musl assert", ": 12)", ": 13)", true, true},
		{"unreachable", ":77", ":81", true, true},
		{"unreachable", "/src/", "/home/build/", true, true},
		{"unreachable", "Lower.cpp", "Select.cpp", false, false},
		{"UndefinedBehaviorSanitizer", "ValueTracking.cpp", "KnownBits.cpp", false, false},
		{"UndefinedBehaviorSanitizer", ":7:19", ":8:2", true, true},
		{"UndefinedBehaviorSanitizer", "-2147483648 - 1", "2147483647 - -5", true, true},
		{"Rust panic", "(29477)", "(3)", true, true},
		{"Rust panic", "1531:17", "1600:9", true, true},
		{"glibc heap function", "free(): double free detected in tcache 2", "malloc(): corrupted top size", true, true},
		{"LLVM fatal error", "0x5636f4eef100", "t3", true, true},
		{"LLVM fatal error", "LLVM ERROR", "fatal error: error in backend", true, true},
		{"LLVM fatal error", ": i1,i32", ": i8,i32", true, false},
		{"GlobalISel, with no stack", "%187:_(s16)", "%187:_(s64)", true, false},
		{"GlobalISel, with no stack", "main)\n", "main)\nStack dump:\n2.\tRunning pass 'Legalizer' on function '@main'\n", true, true},
		{"atomics are one family", "AtomicLoadUMax", "AtomicSwap", true, false},
	} {
		f := named(t, test.fixture)
		if !strings.Contains(f.stderr, test.old) {
			t.Fatalf("%s has no %q", f.name, test.old)
		}
		a, b := Read(f.stderr, f.signal), Read(strings.ReplaceAll(f.stderr, test.old, test.new), f.signal)
		if (a.Key == b.Key) != test.sameKey || (a.Pins[0] == b.Pins[0]) != test.samePin {
			t.Errorf("%s, with %q:\n%+v\n%+v", f.name, test.new, a, b)
		}
	}
}

func TestTheStoredTailGivesTheSameKey(t *testing.T) {
	earlier := "a.cpp:1: void f(): Assertion `earlier' failed.\n" + strings.Repeat("warning: noise\n", tailSize/10)
	_, all := fixtures(t)
	for _, f := range all {
		stderr := earlier + "\n" + f.stderr
		_, _, hasMessage := newReport(f.stderr).findMessage()
		whole, tail := Read(stderr, f.signal), Read(stderr[len(stderr)-tailSize:], f.signal)
		if hasMessage && whole.Kind == Crashed && whole.Key != tail.Key {
			t.Errorf("%s: %q, but from the tail %q", f.name, whole.Key, tail.Key)
		}
	}
}

func TestAReportLongerThanTheTail(t *testing.T) {
	f := named(t, "LLVM fatal error")
	operands := strings.Repeat("  t1: i32 = add t2, t3\n", tailSize/10)
	short, long := Read(f.stderr, f.signal), Read(strings.Replace(f.stderr, "In function", operands+"In function", 1), f.signal)
	if short.Key != long.Key || short.Pins[0] != long.Pins[0] {
		t.Errorf("%+v\n%+v", short, long)
	}
}

func TestReadHang(t *testing.T) {
	got := ReadHang(named(t, "frames").stderr)
	if fmt.Sprint(got.Kind, got.Pass, got.Function, got.Key) != fmt.Sprint(Hung, "licm", "walk", "") {
		t.Errorf("%+v", got)
	}
}

func FuzzRead(f *testing.F) {
	_, all := fixtures(f)
	for _, fixture := range all {
		f.Add(fixture.stderr)
	}
	f.Fuzz(func(t *testing.T, stderr string) {
		got := Read(stderr, "")
		if len(got.Pins) == 0 || PassName(got.Pass) != got.Pass {
			t.Fatalf("%+v", got)
		}
	})
}
