package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/fuzz"
	"github.com/irsift/irsift/oracle"
)

func listCommand(d *database) *cobra.Command {
	var q corpus.Query
	var statuses, kinds []string
	var since string
	var limit int
	var asJSON, asMarkdown bool
	cmd := d.command(&cobra.Command{
		Use: "list", Short: "List the findings, the most urgent first", Args: arguments(0, 0),
		Example: "  irsift triage list --since 24h\n  irsift triage list --status open --kind miscompile --sort size",
	}, func(_ *cobra.Command, db *corpus.DB, _ []string) (err error) {
		if q.Since, err = corpus.ParseTime(since, time.Now()); err != nil {
			return fmt.Errorf("--since: %w", err)
		}
		if limit < 0 {
			return errors.New("--limit must be positive")
		}
		q.Statuses, q.Kinds = convert[corpus.Status](statuses), convert[oracle.Kind](kinds)
		findings, err := db.List(q)
		if limit > 0 {
			findings = findings[:min(len(findings), limit)]
		}
		switch {
		case err != nil:
			return err
		case asJSON:
			return printArray(findings)
		case len(findings) == 0:
			fmt.Println("no findings")
			return nil
		case asMarkdown:
			return write(corpus.MarkdownTable(findings))
		}
		return printFindings(findings)
	})
	flags := cmd.Flags()
	flags.StringSliceVar(&statuses, "status", nil, "only these `statuses`: "+join(append(corpus.Statuses(), corpus.AnyOpen)))
	flags.StringSliceVar(&kinds, "kind", nil, "only these `kinds`: "+join(corpus.Kinds()))
	flags.StringVar(&q.Target, "target", "", "only those whose target has this `text`")
	flags.StringVar(&q.Text, "search", "", "only those whose ID, title, note or link has each of these `words`")
	flags.StringVar(&q.Pass, "pass", "", "only those whose pass has this `text`")
	flags.StringVar(&q.Backend, "backend", "", "only those of this `backend`: "+join(oracle.Backends()))
	flags.StringVar(&q.Compiler, "compiler", "", "only those of this `compiler`: llvm or embedded")
	flags.StringVar(&since, "since", "", "only those found or changed in status since this `time`: 24h, 7d or 2026-01-31")
	flags.StringVar(&q.Sort, "sort", "status", "the `order`: "+join(corpus.Sorts()))
	flags.IntVarP(&limit, "limit", "n", 0, "at most this many")
	flags.BoolVar(&asJSON, "json", false, "print a JSON array")
	flags.BoolVar(&asMarkdown, "markdown", false, "print a Markdown table")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	return cmd
}

func convert[T ~string](words []string) (list []T) {
	for _, word := range words {
		list = append(list, T(word))
	}
	return list
}

func join[T ~string](list []T) string {
	words := make([]string, len(list))
	for i, word := range list {
		words[i] = string(word)
	}
	return strings.Join(words, ", ")
}

func printJSON[T fuzz.Summary | explained | []fileJSON](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// inert removes what a terminal would obey, as a database may be someone else's.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// inline is inert for a cell or a line.
func inline(text string) string {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' { // Map alone takes a third of the time of a long list
			return strings.Map(func(r rune) rune {
				if unicode.IsControl(r) {
					return ' '
				}
				return r
			}, text)
		}
	}
	return text
}

func statusOf(f corpus.Finding) string {
	if f.Flaky {
		return string(f.Status) + ",flaky"
	}
	return string(f.Status)
}

// brief keeps one long pipeline from pushing every title off the screen.
func brief(target string) string {
	const longest = 48
	if utf8.RuneCountInString(target) <= longest {
		return target
	}
	return string([]rune(target)[:longest-3]) + "..."
}

// printFindings pads its own columns, as tabwriter is slow on 100,000 rows.
func printFindings(findings []corpus.Finding) error {
	type row [7]string
	rows := append(make([]row, 0, len(findings)+1), row{"ID", "STATUS", "KIND", "HITS", "INSTRS", "TARGET", "TITLE"})
	for _, f := range findings {
		rows = append(rows, row{f.ID, statusOf(f), string(f.Kind), strconv.Itoa(f.Hits), strconv.Itoa(f.Instructions), brief(f.Target), f.Title})
	}
	var widths [len(row{}) - 1]int
	for _, r := range rows {
		for i := range widths {
			widths[i] = max(widths[i], utf8.RuneCountInString(r[i]))
		}
	}
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	for _, r := range rows {
		for i, width := range widths {
			fmt.Fprintf(out, "%-*s", width+2, inline(r[i]))
		}
		fmt.Fprintln(out, inline(r[len(widths)]))
	}
	return out.Flush()
}

// printArray prints JSON with a line for each finding.
func printArray(findings []corpus.Finding) error {
	var line bytes.Buffer
	out, encoder := bufio.NewWriterSize(os.Stdout, 64<<10), json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	fmt.Fprint(out, "[")
	separator := ""
	for i := range findings {
		line.Reset()
		if err := encoder.Encode(&findings[i]); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n%s", separator, bytes.TrimSpace(line.Bytes()))
		separator = ","
	}
	fmt.Fprintln(out, "\n]")
	return out.Flush()
}

// explained is what 'triage show --json' prints.
type explained struct {
	corpus.Finding
	corpus.Evidence
}

func showCommand(d *database) *cobra.Command {
	var asJSON bool
	cmd := d.findingCommand("show", "Explain a finding", func(_ *cobra.Command, db *corpus.DB, f corpus.Finding) error {
		e, err := db.Evidence(f)
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(explained{f, e})
		}
		return showFinding(f, e)
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object")
	return cmd
}

func showFinding(f corpus.Finding, e corpus.Evidence) error {
	const minute = "2006-01-02 15:04 MST"
	state := statusOf(f)
	if f.DuplicateOf != "" {
		state += " of " + f.DuplicateOf
	}
	if f.FixedIn != "" {
		state += " in " + f.FixedIn
	}
	if !f.Changed.IsZero() {
		state += ", since " + f.Changed.Format(minute)
	}
	fmt.Printf("%s\n\n", inline(fmt.Sprintf("%s %s: %s", f.ID, f.Kind, f.Title)))
	for _, row := range [][2]string{
		{"status", state}, {"note", f.Note}, {"link", f.Link}, {"target", f.Target}, {"faults", strings.Join(f.Faults, " ")},
		{"version", f.Version}, {"bad from", f.FirstBad},
		{"hits", fmt.Sprintf("%d, from %s to %s", f.Hits, f.FirstSeen.Format(minute), f.LastSeen.Format(minute))}, {"pass", f.Pass},
	} {
		if row[1] != "" {
			fmt.Printf("%-9s %s\n", row[0]+":", inline(row[1]))
		}
	}
	if !f.Reduced {
		fmt.Println("The case has not been reduced yet.")
	}
	return write([]byte(inert(e.Detail + "\n" + e.Case)))
}
