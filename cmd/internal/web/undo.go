package web

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/irsift/irsift/corpus"
)

// history remembers the latest changes, each under a token, for as long as the server runs.
type history struct {
	sync.Mutex // is held from reading a finding to writing it
	made       sync.Map
	order      []string
}

const mostChanges = 1000

// notice is what a page says of the change that led to it.
type notice struct {
	Saved, Token string
	Problem      string
}

func (h *history) changes(token string) []corpus.Change {
	stored, _ := h.made.Load(token)
	changes, _ := stored.([]corpus.Change)
	return changes
}

func (h *history) notice(query url.Values) notice {
	token := query.Get("saved")
	switch changes := h.changes(token); {
	case query.Has("undone"):
		return notice{Saved: "Undone."}
	case len(changes) == 1:
		return notice{Saved: fmt.Sprintf("Saved: %s is %s.", changes[0].After.ID, changes[0].After.Status), Token: token}
	case len(changes) > 1:
		return notice{Saved: fmt.Sprintf("Saved: %d findings are %s.", len(changes), changes[0].After.Status), Token: token}
	}
	return notice{}
}

// apply marks findings under the history's lock. It returns the token that undoes that, or "" if the mark says nothing.
func (s site) apply(mark corpus.Mark, ids ...string) (token string, err error) {
	if len(ids) == 0 {
		return "", errors.New("tick the findings to mark")
	}
	if mark == (corpus.Mark{}) {
		return "", nil
	}
	changes := make([]corpus.Change, len(ids))
	for i, id := range ids {
		if changes[i].Before, err = s.db.Get(id); err != nil {
			return "", err
		}
	}
	marked, err := s.db.Mark(mark, ids...)
	if err != nil {
		return "", err
	}
	for i := range marked {
		changes[i].After = marked[i]
	}
	h, token := s.changes, rand.Text()
	h.made.Store(token, changes)
	if h.order = append(h.order, token); len(h.order) > mostChanges {
		h.made.Delete(h.order[0])
		h.order = slices.Delete(h.order, 0, 1)
	}
	return token, nil
}

// undo leads back to the list, or to the one finding that was changed on its own page.
func (s site) undo(w http.ResponseWriter, r *http.Request) error {
	s.changes.Lock()
	defer s.changes.Unlock()
	changes, query := s.changes.changes(r.PathValue("token")), r.URL.Query()
	if changes == nil {
		return badRequest{errors.New("that change has been undone already, or was made before irsift serve last started")}
	}
	if err := s.db.Undo(changes); err != nil {
		return badRequest{fmt.Errorf("nothing was undone: %w", err)}
	}
	s.changes.made.Delete(r.PathValue("token"))
	path := "/"
	if query.Get("from") != "list" {
		path = pathOf(changes[0].After.ID)
	}
	http.Redirect(w, r, filterOf(query).Link(path, "page", query.Get("page"), "undone", "yes"), http.StatusSeeOther)
	return nil
}
