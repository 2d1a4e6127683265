// Package web shows a database of findings in a browser. Its pages have no script,
// fetch nothing from elsewhere, and run no compiler.
package web

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/irsift/irsift/corpus"
)

//go:embed assets
var assets embed.FS

// Listen listens on an address, which must be on loopback: there is no login.
func Listen(address string) (net.Listener, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil || !isLoopback(host) {
		return nil, fmt.Errorf("%q is not a loopback address with a port, such as 127.0.0.1:8177; from another machine, use ssh -L", address)
	}
	return net.Listen("tcp", address)
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Serve serves the pages until ctx ends.
func Serve(ctx context.Context, listener net.Listener, db *corpus.DB) error {
	server := &http.Server{Handler: Handler(db), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // a mark is stored whole or not at all
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

type site struct {
	db      *corpus.DB
	pages   *template.Template
	changes *history
}

// Handler returns the pages of a database.
func Handler(db *corpus.DB) http.Handler {
	s := site{db, template.Must(template.New("").Funcs(functions).ParseFS(assets, "assets/*.html")), new(history)}
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", s.handle(s.list))
	mux.Handle("POST /{$}", s.handle(s.markSeveral))
	mux.Handle("POST /undo/{token}", s.handle(s.undo))
	mux.Handle("GET /", s.handle(func(http.ResponseWriter, *http.Request) error { return errNoPage }))
	mux.Handle("GET /runs", s.handle(s.runs))
	mux.Handle("GET /finding/{id}", s.handle(s.finding))
	mux.Handle("POST /finding/{id}", s.handle(s.mark))
	mux.Handle("GET /finding/{id}/{file}", s.handle(s.export))
	for _, name := range []string{"style.css", "icon.svg"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets, "assets/"+name) })
	}
	return guard(http.NewCrossOriginProtection().Handler(mux))
}

// guard refuses a name that another site has pointed at this machine.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			host = r.Host
		}
		if !isLoopback(host) {
			http.Error(w, "irsift answers only to localhost", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

var errNoPage = errors.New("there is no such page")

// badRequest is a mistake of the user's.
type badRequest struct{ error }

func (s site) handle(page func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := page(w, r)
		if err == nil {
			return
		}
		code := http.StatusInternalServerError
		if _, ok := errors.AsType[badRequest](err); ok {
			code = http.StatusBadRequest
		} else if _, ok := errors.AsType[*corpus.NotFoundError](err); ok || errors.Is(err, errNoPage) {
			code = http.StatusNotFound
		}
		if render(s, w, code, "error.html", err.Error()) != nil {
			http.Error(w, err.Error(), code)
		}
	})
}

func render[T listPage | findingPage | runsPage | string](s site, w http.ResponseWriter, code int, name string, data T) error {
	var page bytes.Buffer
	if err := s.pages.ExecuteTemplate(&page, name, data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_, _ = page.WriteTo(w) // a browser that has gone needs no answer
	return nil
}
