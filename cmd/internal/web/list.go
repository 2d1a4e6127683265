package web

import (
	"cmp"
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

const pageSize = 100

// filter is the query of a list's address. It goes along to each finding's page, and back.
type filter url.Values

var filterKeys = []string{"status", "kind", "search", "target", "pass", "backend", "compiler", "since", "until", "sort"}

// filterOf keeps the parameters that say something.
func filterOf(query url.Values) filter {
	f := filter{}
	for _, key := range filterKeys {
		if value := strings.TrimSpace(strings.Join(query[key], ",")); value != "" {
			f[key] = []string{value}
		}
	}
	return f
}

// Get returns a parameter, or "".
func (f filter) Get(key string) string { return url.Values(f).Get(key) }

// Has reports whether a parameter's comma-separated list has a word.
func (f filter) Has(key, word string) bool { return slices.Contains(f.list(key), word) }

func (f filter) list(key string) []string {
	return strings.FieldsFunc(f.Get(key), func(r rune) bool { return r == ',' })
}

// Link returns a path with the filter, and pairs of other parameters. An empty value drops its key.
func (f filter) Link(path string, pairs ...string) string {
	query := url.Values(maps.Clone(f))
	for pair := range slices.Chunk(pairs, 2) {
		if query.Set(pair[0], pair[1]); pair[1] == "" {
			query.Del(pair[0])
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// namedAges are what the first release's addresses have.
var namedAges = map[string]string{"day": "1d", "week": "7d", "month": "30d"}

// query leaves the status out, as the tabs count all.
func (f filter) query() (q corpus.Query, err error) {
	q = corpus.Query{Text: f.Get("search"), Target: f.Get("target"), Pass: f.Get("pass"), Backend: f.Get("backend"), Compiler: f.Get("compiler"), Sort: f.Get("sort")}
	for _, kind := range f.list("kind") {
		q.Kinds = append(q.Kinds, oracle.Kind(kind))
	}
	if q.Since, err = corpus.ParseTime(cmp.Or(namedAges[f.Get("since")], f.Get("since")), time.Now()); err == nil {
		q.Until, err = corpus.ParseTime(f.Get("until"), time.Now())
	}
	if err = cmp.Or(err, q.Check()); err != nil {
		return q, badRequest{err}
	}
	return q, nil
}

// queue returns the findings that the filter selects, and how many have each status.
func (s site) queue(f filter) (chosen []*corpus.Finding, counts map[corpus.Status]int, err error) {
	q, err := f.query()
	if err != nil {
		return nil, nil, err
	}
	all, err := s.db.View(q)
	statuses, counts := f.list("status"), map[corpus.Status]int{"": len(all)}
	for _, finding := range all {
		if counts[finding.Status]++; finding.Status.IsOpen() {
			counts[corpus.AnyOpen]++
		}
	}
	return slices.DeleteFunc(all, func(finding *corpus.Finding) bool {
		isChosen := slices.Contains(statuses, string(finding.Status)) || finding.Status.IsOpen() && slices.Contains(statuses, string(corpus.AnyOpen))
		return len(statuses) > 0 && !isChosen
	}), counts, err
}

type listPage struct {
	Filter         filter
	Tabs           []tab
	Findings       []*corpus.Finding
	First, Last    int
	Total, Number  int
	Previous, Next string
	notice
	// Ticked and Of are what a change that was refused had chosen.
	Ticked []string
	Of     string
}

// tab selects a status.
type tab struct {
	Name    corpus.Status
	URL     string
	Count   int
	Current bool
}

func (s site) listPage(query url.Values) (listPage, error) {
	p := listPage{Filter: filterOf(query), notice: s.changes.notice(query)}
	all, counts, err := s.queue(p.Filter)
	for _, status := range append([]corpus.Status{"", corpus.AnyOpen}, corpus.Statuses()...) {
		isCurrent := p.Filter.Has("status", string(status)) || p.Filter.Get("status") == string(status)
		p.Tabs = append(p.Tabs, tab{status, p.Filter.Link("/", "status", string(status)), counts[status], isCurrent})
	}
	number, _ := strconv.Atoi(query.Get("page")) // anything else is the first
	p.Number = max(1, min(number, (len(all)+pageSize-1)/pageSize))
	p.First, p.Last, p.Total = (p.Number-1)*pageSize+1, min(p.Number*pageSize, len(all)), len(all)
	if p.Findings = all[p.First-1 : p.Last]; p.Number > 1 {
		p.Previous = p.Filter.Link("/", "page", strconv.Itoa(p.Number-1))
	}
	if p.Last < p.Total {
		p.Next = p.Filter.Link("/", "page", strconv.Itoa(p.Number+1))
	}
	return p, err
}

func (s site) list(w http.ResponseWriter, r *http.Request) error {
	page, err := s.listPage(r.URL.Query())
	if err != nil {
		return err
	}
	return render(s, w, http.StatusOK, "list.html", page)
}

// markSeveral takes the ticked rows of a list.
func (s site) markSeveral(w http.ResponseWriter, r *http.Request) error {
	if err := r.ParseForm(); err != nil {
		return badRequest{err}
	}
	query, ids := r.URL.Query(), r.PostForm["id"]
	mark := corpus.Mark{Status: corpus.Status(r.PostForm.Get("status"))}
	if mark.Status == corpus.Duplicate {
		mark.Of = strings.TrimSpace(r.PostForm.Get("of"))
	}
	s.changes.Lock()
	token, refusal := s.apply(mark, ids...)
	s.changes.Unlock()
	if refusal == nil {
		http.Redirect(w, r, filterOf(query).Link("/", "page", query.Get("page"), "saved", token), http.StatusSeeOther)
		return nil
	}
	page, err := s.listPage(query)
	if err != nil {
		return err
	}
	page.notice, page.Ticked, page.Of = notice{Problem: refusal.Error()}, ids, r.PostForm.Get("of")
	return render(s, w, http.StatusBadRequest, "list.html", page)
}
