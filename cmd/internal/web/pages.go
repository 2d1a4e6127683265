package web

import (
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

var functions = template.FuncMap{
	"kinds": corpus.Kinds, "sorts": corpus.Sorts, "join": strings.Join, "highlight": highlight, "diff": diff, "total": total,
	"time": func(t time.Time) string { return t.Local().Format("2006-01-02 15:04") },
}

const pageSize = 100

type listPage struct {
	Query          url.Values
	Ages           []age
	Tabs           []tab
	Findings       []corpus.Finding
	First, Last    int
	Total          int
	Previous, Next string
}

// tab selects a status.
type tab struct {
	Name, URL string
	Count     int
	Current   bool
}

type age struct {
	Name   string
	length time.Duration
}

var ages = []age{{"day", 24 * time.Hour}, {"week", 7 * 24 * time.Hour}, {"month", 30 * 24 * time.Hour}}

// with returns the list's address with one parameter changed.
func with(query url.Values, key, value string) string {
	query = maps.Clone(query)
	query.Del("page")
	query.Set(key, value)
	return "/?" + query.Encode()
}

func (s site) list(w http.ResponseWriter, r *http.Request) error {
	page := listPage{Query: r.URL.Query(), Ages: ages}
	q := corpus.Query{Text: page.Query.Get("search"), Target: page.Query.Get("target"), Sort: page.Query.Get("sort")}
	if kind := page.Query.Get("kind"); kind != "" {
		q.Kinds = []oracle.Kind{oracle.Kind(kind)}
	}
	if i := slices.IndexFunc(ages, func(a age) bool { return a.Name == page.Query.Get("since") }); i >= 0 {
		q.Since = time.Now().Add(-ages[i].length)
	}
	if err := q.Check(); err != nil {
		return badRequest{err}
	}
	all, err := s.db.List(q)
	if err != nil {
		return err
	}
	page.fill(all, corpus.Status(page.Query.Get("status")))
	return render(s, w, http.StatusOK, "list.html", page)
}

// fill counts the findings of each status, and keeps one page of those with the chosen one.
func (p *listPage) fill(all []corpus.Finding, chosen corpus.Status) {
	counts := map[corpus.Status]int{"": len(all)}
	for i := range all {
		if counts[all[i].Status]++; all[i].Status.IsOpen() {
			counts[corpus.AnyOpen]++
		}
	}
	for _, status := range append([]corpus.Status{"", corpus.AnyOpen}, corpus.Statuses()...) {
		p.Tabs = append(p.Tabs, tab{string(status), with(p.Query, "status", string(status)), counts[status], status == chosen})
	}
	if chosen != "" {
		all = slices.DeleteFunc(all, func(f corpus.Finding) bool {
			return f.Status != chosen && (chosen != corpus.AnyOpen || !f.Status.IsOpen())
		})
	}
	number, _ := strconv.Atoi(p.Query.Get("page")) // anything else is the first
	number = max(1, min(number, (len(all)+pageSize-1)/pageSize))
	p.First, p.Last, p.Total = (number-1)*pageSize+1, min(number*pageSize, len(all)), len(all)
	if p.Findings = all[p.First-1 : p.Last]; number > 1 {
		p.Previous = with(p.Query, "page", strconv.Itoa(number-1))
	}
	if p.Last < p.Total {
		p.Next = with(p.Query, "page", strconv.Itoa(number+1))
	}
}

type findingPage struct {
	corpus.Finding
	corpus.Evidence
	// Values are a miscompile's input and results, and Assembly the code that gave them.
	Values, Assembly string
	Marks            []corpus.Status
}

func (s site) finding(w http.ResponseWriter, r *http.Request) (err error) {
	page := findingPage{Marks: []corpus.Status{corpus.New, corpus.Confirmed, corpus.Fixed, corpus.Ignored}}
	if page.Finding, err = s.db.Get(r.PathValue("id")); err != nil {
		return err
	}
	if page.Evidence, err = s.db.Evidence(page.Finding); err != nil {
		return err
	}
	if page.Kind == oracle.Miscompile {
		page.Values, page.Assembly = page.Evidence.Values()
	}
	return render(s, w, http.StatusOK, "finding.html", page)
}

func (s site) mark(w http.ResponseWriter, r *http.Request) error {
	if err := r.ParseForm(); err != nil {
		return badRequest{err}
	}
	form := r.PostForm
	mark := corpus.Mark{Status: corpus.Status(form.Get("status")), Of: strings.TrimSpace(form.Get("of"))}
	if form.Has("note") {
		mark.Note = new(strings.ReplaceAll(form.Get("note"), "\r\n", "\n"))
	}
	if form.Has("link") {
		mark.Link = new(strings.TrimSpace(form.Get("link")))
	}
	marked, err := s.db.Mark(mark, r.PathValue("id"))
	if err != nil {
		return badRequest{err}
	}
	http.Redirect(w, r, "/finding/"+url.PathEscape(marked[0].ID), http.StatusSeeOther)
	return nil
}

// downloads are the exports that need no compiler.
var downloads = map[string]corpus.ExportOptions{"case.ll": {}, "original.ll": {Original: true}, "report.md": {Format: "markdown"}}

func (s site) export(w http.ResponseWriter, r *http.Request) error {
	options, ok := downloads[r.PathValue("file")]
	if !ok {
		http.NotFound(w, r)
		return nil
	}
	f, err := s.db.Get(r.PathValue("id"))
	if err != nil {
		return err
	}
	text, err := s.db.Export(r.Context(), f, options)
	if err == nil {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = w.Write(text) // a browser that has gone needs no answer
	}
	return err
}
