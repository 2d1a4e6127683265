package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/irsift/irsift/corpus"
)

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

// morning is a browser on a filled database.
type morning struct {
	*testing.T
	ctx     context.Context
	db      *corpus.DB
	url, id string
}

type steps = chromedp.Action[chromedp.Void]

// visit follows steps that load a page, and demands that expressions hold on it.
func (m morning) visit(way steps, truths ...string) {
	m.Helper()
	must(chromedp.RunResponse(m.ctx, way))
	for _, truth := range append(truths,
		`!document.querySelector("img, script") && document.title != "ran"`,
		`performance.getEntriesByType("resource").every(r => r.name.startsWith(location.origin))`,
		`document.documentElement.scrollWidth <= document.documentElement.clientWidth`,
	) {
		if holds, err := chromedp.Run(m.ctx, chromedp.Evaluate[bool](truth)); !holds {
			m.Fatalf("%s does not hold: %v\n%.3000s", truth, err, must(chromedp.Run(m.ctx, chromedp.OuterHTML("main"))))
		}
	}
}

func (m morning) open(path string) steps { return chromedp.Navigate(m.url + path) }

func count(selector string, n int) string {
	return fmt.Sprintf("document.querySelectorAll(%q).length == %d", selector, n)
}

func says(selector, text string) string {
	return fmt.Sprintf("document.querySelector(%q).textContent.includes(%q)", selector, text)
}

func onScreen(selector string) string {
	return fmt.Sprintf("(r => r.top >= 0 && r.bottom <= innerHeight)(document.querySelector(%q).getBoundingClientRect())", selector)
}

func enter(selector, text, button string) steps {
	return chromedp.Steps(chromedp.SendKeys(selector, text), chromedp.Click(button))
}

func TestAMorningInChromium(t *testing.T) {
	ctx := browser(t)
	for _, width := range []int64{1280, 400} {
		must(chromedp.Run(ctx, chromedp.EmulateViewport(width, 800)))
		for name, part := range map[string]func(morning){
			"reading": morning.reading, "typing": morning.typing, "queue": morning.queue, "filters": morning.filters, "charts": morning.charts,
		} {
			t.Run(fmt.Sprint(name, " at ", width), func(t *testing.T) {
				db, id := filled(t)
				server := httptest.NewServer(Handler(db))
				defer server.Close()
				part(morning{t, ctx, db, server.URL, id})
			})
		}
	}
}

func (m morning) reading() {
	m.visit(m.open("/"), count("tbody tr", pageSize), says("tbody tr", "miscompile"), says(".terms", "How many programs"))
	m.visit(chromedp.Click("a[rel=next]"), count("tbody tr", 6))
	m.visit(m.open("/finding/"+m.id),
		says("h1", markup), says("#values", markup), says("#case", markup), says("#assembly", markup), onScreen("#marks"), onScreen("#values"),
		says("#diff .removed", "sdiv"), says("#diff .added", "ashr"), says("#case .k", "define"),
		`getComputedStyle(document.querySelector("#case .k")).color != getComputedStyle(document.body).color`)
	m.visit(m.open("/?kind=crash"))
	m.visit(chromedp.Click("td a"), says("#output", markup), says("#command", "-verify-machineinstrs"))
	m.visit(enter("input[name=of]", m.id[:6], "#marks button[value=duplicate]"), says("aside dl", m.id))
	m.visit(chromedp.Click("aside dd a"), count("#duplicates a", 1))
	m.visit(m.open("/finding/none"), says("[role=alert]", "there is no finding"), count("main a[href='/']", 1))
	response := must(http.DefaultClient.Do(must(http.NewRequestWithContext(m.Context(), http.MethodGet, m.url+"/finding/"+m.id[:5]+"/case.ll", nil))))
	if name := response.Header.Get("Content-Disposition"); response.Body.Close() != nil || !strings.HasSuffix(name, "filename="+m.id+".ll") {
		m.Errorf("a case is saved as %q", name)
	}
}

func (m morning) typing() {
	const note = "</textarea>" + markup
	m.visit(m.open("/finding/" + m.id))
	m.visit(enter("textarea", note, "button[value=confirmed]"), says("h1 .badge", "confirmed"), says("textarea", note), says("[role=status]", "Saved"))
	m.visit(chromedp.Click("#undo"), says("h1 .badge", "new"), `document.querySelector("textarea").value == ""`)

	// A tab that is stale keeps a newer note, and asks before it replaces one.
	must(m.db.Mark(corpus.Mark{Note: new("newer")}, m.id))
	m.visit(enter("input[name=link]", "https://example.org/1", "#save"), says("textarea", "newer"))
	must(m.db.Mark(corpus.Mark{Note: new("newest")}, m.id))
	m.visit(enter("textarea", "mine ", "#save"), says("[role=alert]", "newest"), says("textarea", "mine"))
	m.visit(chromedp.Click("#save"), says("[role=status]", "Saved"))

	// What is refused stays in the form.
	m.visit(chromedp.Steps(chromedp.SendKeys("textarea", "kept"), enter("input[name=of]", "none", "#save")), says("[role=alert]", "no finding"), says("textarea", "kept"))
	if f := must(m.db.Get(m.id)); !strings.Contains(f.Note, "mine") || f.Link != "https://example.org/1" || f.Status != corpus.New {
		m.Errorf("got %+v", f)
	}
}

func (m morning) queue() {
	all := must(m.db.List(corpus.Query{Text: "crash"}))
	m.visit(m.open("/?status=new&kind=crash"))
	m.visit(chromedp.Click("tr[id='"+all[60].ID+"'] a"), says("#place", "61 of 105"))
	m.visit(chromedp.Click("button[value=ignored]"), says("#place", "61 of 105"))
	m.visit(chromedp.Click("button[value=next]"), says("aside dl", all[61].ID), says("#place", "61 of 104"))
	m.visit(enter("textarea", "on the way", "button[value=back]"),
		count("tr[id='"+all[60].ID+"']", 0), onScreen("tr[id='"+all[61].ID+"']"), says("tr[id='"+all[61].ID+"']", "on the way"), says("[aria-current]", "104"))

	tick := func(i int) steps { return chromedp.Click("input[value='" + all[i].ID + "']") }
	m.visit(chromedp.Steps(tick(0), tick(1), chromedp.Click("#several button[value=fixed]")), says("[role=status]", "2 findings are fixed"), says("[aria-current]", "102"))
	m.visit(chromedp.Click("#undo"), says("[aria-current]", "104"))
	m.visit(chromedp.Steps(tick(0), chromedp.Click("#duplicates")), says("[role=alert]", "needs the ID"), count("td input:checked", 1))
}

func (m morning) filters() {
	m.visit(m.open("/"))
	m.visit(enter("input[name=search]", "  r NUMBER  crash ", "#filter button"), says("[aria-current]", "105"), `location.search.includes("NUMBER")`)
	m.visit(enter("select[name=compiler]", "real", "#filter button"), count("tbody tr", 53))
	m.visit(chromedp.Click(".tabs a[href*='status=open']"), count("tbody tr", 53), says("[aria-current]", "open"))
	m.visit(m.open("/?backend=aarch64"), count("tbody tr", 53))
	m.visit(m.open("/?pass=LICM&since=24h"), count("tbody tr", 52))
}

func (m morning) charts() {
	for night := range 200 {
		must(0, m.db.NewRecorder().Save(&corpus.Run{Seconds: 1, Programs: night}))
	}
	m.visit(m.open("/runs"), count("svg", 5), count("svg:has(.forms) rect", 201), says("rect.forms", "90k forms"), says("rect.blocks", "4k blocks"),
		count("meter", 2), says("tr:has(meter[value='1000'])", markup), says(".up .unit", "findings"), says(".along", time.Now().Format("2006")),
		`(r => r.height > 80 && r.width > 1)(document.querySelector("rect.new").getBoundingClientRect())`,
		`parseFloat(getComputedStyle(document.querySelector(".ticks")).fontSize) >= 12`)
	m.visit(m.open(must(chromedp.Run(m.ctx, chromedp.Evaluate[string](`document.querySelector("a:has(rect.new)").getAttribute("href")`)))), says("[aria-current]", "106"))
}
