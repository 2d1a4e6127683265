package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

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
		must(r.Add(corpus.Sighting{Kind: oracle.Crash, Title: fmt.Sprint("crash ", n), Signature: fmt.Sprint(n), Evidence: corpus.Evidence{Detail: markup}}))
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

func browser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("needs chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return ctx
}

func TestAMorningInChromium(t *testing.T) {
	ctx := browser(t)
	db, id := filled(t)
	server := httptest.NewServer(Handler(db))
	defer server.Close()
	// visit follows steps that load a page, and demands that expressions hold on it.
	visit := func(steps chromedp.Action[chromedp.Void], truths ...string) {
		t.Helper()
		must(chromedp.RunResponse(ctx, steps))
		for _, truth := range append(truths,
			`!document.querySelector("img, script") && document.title != "ran"`,
			`performance.getEntriesByType("resource").every(r => r.name.startsWith(location.origin))`,
			`document.documentElement.scrollWidth <= innerWidth`,
		) {
			if holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool](truth)); !holds {
				t.Fatalf("%s does not hold: %v\n%s", truth, err, must(chromedp.Run(ctx, chromedp.OuterHTML("main"))))
			}
		}
	}
	count := func(selector string, n int) string {
		return fmt.Sprintf("document.querySelectorAll(%q).length == %d", selector, n)
	}
	says := func(selector, text string) string {
		return fmt.Sprintf("document.querySelector(%q).textContent.includes(%q)", selector, text)
	}
	enter := func(selector, text, button string) chromedp.Action[chromedp.Void] {
		return chromedp.Steps(chromedp.SendKeys(selector, text), chromedp.Click(button))
	}

	visit(chromedp.Navigate(server.URL), count("tbody tr", pageSize))
	visit(chromedp.Click("a[rel=next]"), count("tbody tr", 6))
	visit(enter("input[name=search]", "SDIV", "form button"), count("tbody tr", 1))
	visit(chromedp.Click("td a"),
		says("h1", markup), says("#values", markup), says("#case", markup), says("#assembly", markup),
		says("#diff .removed", "sdiv"), says("#diff .added", "ashr"), says("#case .k", "define"),
		`getComputedStyle(document.querySelector("#case .k")).color != getComputedStyle(document.body).color`)
	visit(chromedp.Click("button[value=confirmed]"), says("h1 .badge", "confirmed"))
	visit(enter("textarea", "</textarea>"+markup, "#save"), says("textarea", markup))
	if f := must(db.Get(id)); f.Status != corpus.Confirmed || !strings.HasSuffix(f.Note, markup) {
		t.Errorf("got %+v", f)
	}
	visit(chromedp.Navigate(server.URL+"/?kind=crash"), count("tbody tr", pageSize))
	visit(chromedp.Click("td a"), says("#output", markup))
	visit(enter("input[name=of]", id[:6], "button[value=duplicate]"), says("dl", id))
	visit(chromedp.Click("header a[href='/runs']"), count("svg", 5), says("rect.forms", "90k forms"), says("rect.blocks", "4k blocks"),
		count("meter", 2), says("tr:has(meter[value='1000'])", markup),
		`document.querySelector("rect.new").getBBox().height > 100`)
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
