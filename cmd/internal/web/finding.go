package web

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

type findingPage struct {
	corpus.Finding
	corpus.Evidence
	// Values are a miscompile's input and results, and Assembly the code that gave them.
	Values, Assembly string
	Duplicates       []*corpus.Finding
	Filter           filter
	place
	notice
	// Typed is what the form shows.
	Typed struct{ Note, Link, Of string }
}

// place is where a finding stood in its list when its page was opened. A change may move
// it or take it out, so the place goes along in the address of the page that follows.
type place struct {
	Position, Total int // from one; zero if it is not in the list
	Previous, Next  string
}

func (p place) pairs() []string {
	return []string{"at", strconv.Itoa(p.Position), "of", strconv.Itoa(p.Total), "previous", p.Previous, "next", p.Next}
}

func (s site) placeOf(id string, query url.Values) (p place, err error) {
	if query.Has("at") {
		p.Position, _ = strconv.Atoi(query.Get("at")) // anything else is no place
		p.Total, _ = strconv.Atoi(query.Get("of"))
		p.Previous, p.Next = query.Get("previous"), query.Get("next")
		return p, nil
	}
	all, _, err := s.queue(filterOf(query))
	at := slices.IndexFunc(all, func(f *corpus.Finding) bool { return f.ID == id })
	if p.Position, p.Total = at+1, len(all); at > 0 {
		p.Previous = all[at-1].ID
	}
	if at >= 0 && at+1 < len(all) {
		p.Next = all[at+1].ID
	}
	return p, err
}

func pathOf(id string) string { return "/finding/" + url.PathEscape(id) }

// Here is the address of the page, with its place.
func (p findingPage) Here() string { return p.Filter.Link(pathOf(p.ID), p.pairs()...) }

// Other is the address of another finding, in the same list.
func (p findingPage) Other(id string) string { return p.Filter.Link(pathOf(id)) }

// Back is the address of the list, at the row after this finding's, which is still there.
func (p findingPage) Back() string { return p.backWith("") }

// backWith is that address with the token of a change, if there is one.
func (p findingPage) backWith(token string) string {
	page := ""
	if p.Position > pageSize {
		page = strconv.Itoa((p.Position-1)/pageSize + 1)
	}
	return p.Filter.Link("/", "page", page, "saved", token) + "#" + cmp.Or(p.Next, p.ID)
}

func (s site) findingPage(r *http.Request) (page findingPage, err error) {
	query := r.URL.Query()
	page.Filter, page.notice = filterOf(query), s.changes.notice(query)
	if page.Finding, err = s.db.Get(r.PathValue("id")); err != nil {
		return page, err
	}
	if page.Evidence, err = s.db.Evidence(page.Finding); err != nil {
		return page, err
	}
	if page.place, err = s.placeOf(page.ID, query); err != nil {
		return page, err
	}
	if page.Kind == oracle.Miscompile {
		page.Values, page.Assembly = page.Evidence.Values()
	}
	page.Typed.Note, page.Typed.Link = page.Note, page.Link
	page.Duplicates, err = s.db.View(corpus.Query{Statuses: []corpus.Status{corpus.Duplicate}})
	page.Duplicates = slices.DeleteFunc(page.Duplicates, func(other *corpus.Finding) bool {
		return other.ID == page.ID || other.DuplicateOf != page.ID && other.DuplicateOf != page.DuplicateOf
	})
	return page, err
}

func (s site) finding(w http.ResponseWriter, r *http.Request) error {
	page, err := s.findingPage(r)
	if err != nil {
		return err
	}
	return render(s, w, http.StatusOK, "finding.html", page)
}

// mark takes a finding's form. That also says what its page showed, so only what the user has changed
// is written, and not over what has been changed elsewhere since. If it is refused, the form comes back as it was typed.
func (s site) mark(w http.ResponseWriter, r *http.Request) error {
	if err := r.ParseForm(); err != nil {
		return badRequest{err}
	}
	s.changes.Lock()
	defer s.changes.Unlock()
	page, err := s.findingPage(r)
	if err != nil {
		return err
	}
	form, code := r.PostForm, http.StatusConflict
	mark, refusal := page.readForm(form)
	if refusal == nil {
		var token string
		if token, refusal = s.apply(mark, page.ID); refusal == nil {
			http.Redirect(w, r, page.after(form, token), http.StatusSeeOther)
			return nil
		}
		code = http.StatusBadRequest
	}
	page.notice = notice{Problem: refusal.Error()}
	return render(s, w, code, "finding.html", page)
}

// after returns where a change leads. Whatever has been typed is saved on the way to another page, too.
func (p findingPage) after(form url.Values, token string) string {
	switch to := cmp.Or(map[string]string{"next": p.Next, "previous": p.Previous}[form.Get("then")], p.ID); {
	case form.Get("then") == "back":
		return p.backWith(token)
	case to != p.ID:
		return p.Filter.Link(pathOf(to), "saved", token)
	}
	return p.Filter.Link(pathOf(p.ID), append(p.pairs(), "saved", token)...)
}

func (p *findingPage) readForm(form url.Values) (mark corpus.Mark, conflict error) {
	field := func(name string) string { return strings.ReplaceAll(form.Get(name), "\r\n", "\n") }
	edit := func(name, typed, stored string, shown *string) *string {
		if !form.Has(name) || form.Has("old-"+name) && typed == field("old-"+name) {
			return nil
		}
		if *shown = typed; form.Has("old-"+name) && stored != field("old-"+name) && stored != typed {
			conflict = fmt.Errorf("the %s was changed elsewhere while this page was open, to:\n\n%s\n\nYours is below, and not saved yet. Save again to replace that one", name, stored)
		}
		return &typed
	}
	mark.Note = edit("note", field("note"), p.Note, &p.Typed.Note)
	mark.Link = edit("link", strings.TrimSpace(field("link")), p.Link, &p.Typed.Link)
	mark.Status, p.Typed.Of = corpus.Status(field("status")), strings.TrimSpace(field("of"))
	if mark.Status == corpus.Duplicate || mark.Status == "" && p.Typed.Of != "" {
		mark.Status, mark.Of = corpus.Duplicate, p.Typed.Of
	}
	return mark, conflict
}

// downloads are the exports that need no compiler, with the end of the name that each is saved under.
var downloads = map[string]struct {
	corpus.ExportOptions
	suffix string
}{
	"case.ll": {suffix: ".ll"}, "original.ll": {corpus.ExportOptions{Original: true}, ".original.ll"}, "report.md": {corpus.ExportOptions{Format: "markdown"}, ".md"},
}

func (s site) export(w http.ResponseWriter, r *http.Request) error {
	download, ok := downloads[r.PathValue("file")]
	if !ok {
		return errNoPage
	}
	f, err := s.db.Get(r.PathValue("id"))
	if err != nil {
		return err
	}
	text, err := s.db.Export(r.Context(), f, download.ExportOptions)
	if err == nil {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("inline", map[string]string{"filename": f.ID + download.suffix}))
		_, _ = w.Write(text) // a browser that has gone needs no answer
	}
	return err
}
