package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// markup is what a compiler might say. It must stay text everywhere.
const markup = `</pre><img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`

// filled returns a database with a miscompile, whose ID it returns, and more than a page of crashes.
func filled(t *testing.T) (*corpus.DB, string) {
	db := must(corpus.Create(filepath.Join(t.TempDir(), "db")))
	r := db.NewRecorder()
	const before, after = "define i8 @f(i8 %x) {\n  %y = sdiv i8 %x, 2\n  ret i8 %y\n}\n", "define i8 @f(i8 %x) {\n  %y = ashr i8 %x, 1\n  ret i8 %y\n}\n"
	f := must(r.Add(corpus.Sighting{
		Kind: oracle.Miscompile, Title: "sdiv " + markup, Pass: markup, Target: markup, Version: markup, Signature: "wrong",
		Evidence: corpus.Evidence{Case: "; " + markup + "\n" + before, Detail: "wanted: " + markup + "\n\nv_nop ; " + markup, Before: before, After: after},
	}))
	for n := range pageSize + 5 {
		must(r.Add(corpus.Sighting{
			Kind: oracle.Crash, Title: fmt.Sprint("crash number ", n), Signature: fmt.Sprint(n), Pass: []string{"greedy", "licm"}[n%2],
			Target: []string{"llc -mtriple=aarch64", "embedded:opt"}[n%2], Evidence: corpus.Evidence{Detail: markup, Command: "llc -verify-machineinstrs"},
		}))
	}
	parts := []oracle.Part{{Name: "scalar", Blocks: 9000, Reached: 3000}, {Name: markup, Blocks: 2000, Reached: 1000}, {Name: "x86", Blocks: 500}}
	must(0, r.Save(&corpus.Run{Seconds: 2, Programs: 500, Reach: 90_000, Parts: parts, Targets: []string{markup}}))
	return db, f.ID
}

func TestOnlyItsOwnPagesMayAsk(t *testing.T) {
	db, id := filled(t)
	handler := Handler(db)
	for _, test := range []struct {
		method, url, header, body string
		want                      int
	}{
		{"GET", "http://localhost:9/", "", "", http.StatusOK},
		{"GET", "http://[::1]/?page=99999999999999999999&status=other", "", "", http.StatusOK},
		{"GET", "http://localhost.example.org/", "", "", http.StatusForbidden},
		{"GET", "http://127.0.0.1.example.org:9/finding/" + id, "", "", http.StatusForbidden},
		{"POST", "http://localhost:9/finding/" + id, "Origin: http://example.org", "status=fixed", http.StatusForbidden},
		{"POST", "http://localhost:9/finding/" + id, "Origin: http://localhost:10", "status=fixed", http.StatusForbidden},
		{"POST", "http://localhost:9/finding/" + id, "Sec-Fetch-Site: same-site", "status=fixed", http.StatusForbidden},
		{"GET", "http://localhost:9/finding/" + id + "?status=fixed", "", "", http.StatusOK},
		{"POST", "http://localhost:9/finding/" + id, "Origin: http://localhost:9", "status=fixed&link=javascript:x", http.StatusBadRequest},
		{"GET", "http://localhost:9/?sort=colour", "", "", http.StatusBadRequest},
		{"GET", "http://localhost:9/?since=week&kind=crash&kind=hang&status=new,fixed", "", "", http.StatusOK},
		{"GET", "http://localhost:9/elsewhere", "", "", http.StatusNotFound},
		{"POST", "http://localhost:9/undo/none", "Origin: http://localhost:9", "", http.StatusBadRequest},
		{"GET", "http://localhost:9/finding/none", "", "", http.StatusNotFound},
		{"GET", "http://localhost:9/finding/" + id + "/report.md", "", "", http.StatusOK},
	} {
		request, response := httptest.NewRequestWithContext(t.Context(), test.method, test.url, strings.NewReader(test.body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if key, value, ok := strings.Cut(test.header, ": "); ok {
			request.Header.Set(key, value)
		}
		if handler.ServeHTTP(response, request); response.Code != test.want {
			t.Errorf("%+v gives %d: %.200s", test, response.Code, response.Body)
		}
	}
	if f := must(db.Get(id)); f.Status != corpus.New {
		t.Errorf("the finding is %s", f.Status)
	}
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "127.0.0.1"} {
		if _, err := Listen(address); err == nil {
			t.Errorf("it listens on %s", address)
		}
	}
}

// FuzzHighlight holds that colouring changes no text.
func FuzzHighlight(f *testing.F) {
	f.Add("bb:\n  %\"a b\" = fadd half 1.0e+00, 0xH3C00 ; c\n\tv_mov_b32 v[0:1], s5\n\"")
	f.Fuzz(func(t *testing.T, code string) {
		code = string([]rune(code)) // as JSON has stored it
		var got strings.Builder
		for _, s := range highlight(code) {
			got.WriteString(s.Text)
		}
		if got.String() != code {
			t.Errorf("%q becomes %q", code, &got)
		}
	})
}
