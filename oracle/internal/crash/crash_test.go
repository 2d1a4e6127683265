package crash

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func reports(tb testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/reports.txtar")
	if err != nil {
		tb.Fatal(err)
	}
	return archive.Files
}

func TestRead(t *testing.T) {
	for _, file := range reports(t) {
		parts := strings.SplitN(string(file.Data), "\n", 3)
		r := Read(parts[2], parts[0])
		if got := fmt.Sprintf("%d|%s|%s|%s", r.Kind, r.Pass, r.Function, r.Key); got != parts[1] {
			t.Errorf("%s:\ngot  %s\nwant %s", file.Name, got, parts[1])
		}
	}
}

func TestPinsTellTypesApart(t *testing.T) {
	narrow := Read("LLVM ERROR: cannot select: %1:fpr(s16) = G_EXTRACT %2", "")
	wide := Read("LLVM ERROR: cannot select: %7:fpr(s64) = G_EXTRACT %9", "")
	if narrow.Key != wide.Key || narrow.Pins[0] == wide.Pins[0] {
		t.Errorf("%+v\n%+v", narrow, wide)
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range reports(f) {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, stderr string) {
		if r := Read(stderr, ""); len(r.Pins) == 0 {
			t.Fatalf("no pin in %+v", r)
		}
	})
}
