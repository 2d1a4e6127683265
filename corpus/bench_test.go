package corpus

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
)

func largeDB(b *testing.B, size int) *DB {
	const atOnce = 2000
	db := newDB(b)
	for first := 0; first < size; first += atOnce {
		must(0, db.file.Update(func(tx *store.Tx) error {
			w := filing{tx, "run", map[string]Status{}}
			for n := first; n < first+atOnce; n++ {
				s := crash(fmt.Sprintf("crash|llc|Instruction Selection|LLVM ERROR: Cannot select: t%d: v4i32 = extract_subvector", n), 1+n%20)
				s.Target, s.Pass = "llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900", "Instruction Selection"
				s.Evidence.Detail = strings.Repeat("a frame of the stack\n", 20)
				f := w.add(s)
				f.Status, f.Hits, f.Changed, f.Checked = urgency[n%4], n*7919%1000, now(), now()
				findings.Put(tx, f.ID, f)
			}
			return nil
		}))
	}
	return db
}

// BenchmarkLargeDatabase times the built command on 100,000 findings.
func BenchmarkLargeDatabase(b *testing.B) {
	db := largeDB(b, 100_000)
	irsift, path := filepath.Join(b.TempDir(), "irsift.exe"), db.file.Path()
	must(exec.CommandContext(b.Context(), "go", "build", "-o", irsift, "../cmd/irsift").Output())
	for _, line := range []string{"triage list", "triage list --json"} {
		b.Run(line, func(b *testing.B) {
			var cpu time.Duration
			for b.Loop() {
				list := exec.CommandContext(b.Context(), irsift, append(strings.Fields(line), "--db", path)...)
				must(0, list.Run())
				cpu += list.ProcessState.UserTime() + list.ProcessState.SystemTime()
			}
			b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
		})
	}
	serve := exec.CommandContext(b.Context(), irsift, "serve", "--db", path, "--listen", "127.0.0.1:0")
	out := bufio.NewReader(must(serve.StdoutPipe()))
	must(0, serve.Start())
	b.Cleanup(func() { _ = serve.Wait() }) // the context has killed it
	url := regexp.MustCompile(`http://[^\s/]+`).FindString(must(out.ReadString('\n')))
	get := func(b *testing.B, query string) {
		response := must(http.Get(url + "/?" + query))
		if must(io.Copy(io.Discard, response.Body)); response.StatusCode != http.StatusOK {
			b.Fatal(response.Status)
		}
		must(0, response.Body.Close())
	}
	start := time.Now()
	get(b, "")
	b.Log("the first page after the start takes", time.Since(start))
	for _, query := range []string{"page=1", "page=900", "status=open&sort=hits", "sort=title", "search=cannot+t77", "backend=amdgcn&pass=selection"} {
		b.Run("page with "+query, func(b *testing.B) {
			for b.Loop() {
				get(b, query)
			}
		})
	}
	b.Run("page after a change", func(b *testing.B) {
		id := must(db.List(Query{}))[0].ID
		for n := 0; b.Loop(); n++ {
			must(db.Mark(Mark{Note: new(fmt.Sprint(n))}, id))
			get(b, "")
		}
	})
}

// Work is counted in allocations, which unlike time do not depend on the machine.
func TestFilingGrowsInStepWithTheFindings(t *testing.T) {
	work := func(findings int) float64 {
		return testing.AllocsPerRun(1, func() {
			r := newDB(t).NewRecorder()
			for n := range findings {
				s := crash(fmt.Sprint("crash|opt|gvn|number ", n), 3)
				must(r.Add(s))
				must(r.AddReduced(s, crash(s.Signature, 1)))
			}
			must(0, r.Save(nil))
		})
	}
	if few, many := work(50), work(400); many > 2*8*few {
		t.Errorf("eight times the findings take %.1f times the work", many/few)
	}
}
