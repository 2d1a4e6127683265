package corpus

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/irsift/irsift/corpus/internal/markdown"
)

// Report says what a campaign, an import or a merge did to the database.
type Report struct {
	// Findings are those that it touched. New has the IDs of those that the database
	// lacked, and Regressed of those that had been fixed.
	Findings  []Finding `json:"findings"`
	New       []string  `json:"new"`
	Regressed []string  `json:"regressed"`
	// Targets are those of a campaign.
	Targets []Tested `json:"targets,omitempty"`
}

// HasNews reports whether anything is new or regressed.
func (r Report) HasNews() bool { return len(r.New)+len(r.Regressed) > 0 }

// IsNews reports whether a finding is new or regressed.
func (r Report) IsNews(f Finding) bool {
	return slices.Contains(r.New, f.ID) || slices.Contains(r.Regressed, f.ID)
}

// Markdown returns the report as tables under a line of plain text: first the
// news, then the rest, then what was done with each target.
func (r Report) Markdown(lead string) []byte {
	var news, rest []Finding
	for _, f := range r.Findings {
		if r.IsNews(f) {
			news = append(news, f)
		} else {
			rest = append(rest, f)
		}
	}
	page := fmt.Appendf(nil, "## irsift: %d new, %d regressed\n\n%s\n", len(r.New), len(r.Regressed), markdown.Code(lead))
	if len(news) > 0 {
		page = append(append(page, '\n'), MarkdownTable(news)...)
	}
	if len(rest) > 0 {
		page = append(append(page, "\n### Known before\n\n"...), MarkdownTable(rest)...)
	}
	if len(r.Targets) > 0 {
		page = append(page, "\n### Targets\n\n| target | programs | conclusive | compiled only | caveat |\n|---|--:|--:|--:|---|\n"...)
	}
	for _, t := range r.Targets {
		page = fmt.Appendf(page, "| %s | %d | %d | %d | %s |\n", markdown.Cell(t.Target), t.Programs, t.Conclusive, t.CompiledOnly, markdown.Cell(t.Caveat))
	}
	return page
}

// MarkdownTable returns a table of findings, short enough for a CI job's summary.
func MarkdownTable(list []Finding) []byte {
	const mostRows = 200
	table := []byte("| ID | status | kind | hits | instructions | target | title |\n|---|---|---|--:|--:|---|---|\n")
	for _, f := range list[:min(len(list), mostRows)] {
		table = fmt.Appendf(table, "| %s | %s | %s | %d | %d | %s | %s |\n", markdown.Cell(f.ID), markdown.Cell(string(f.Status)),
			markdown.Cell(string(f.Kind)), f.Hits, f.Instructions, markdown.Cell(f.Target), markdown.Cell(f.Title))
	}
	if len(list) > mostRows {
		table = fmt.Appendf(table, "\nAnd %d more.\n", len(list)-mostRows)
	}
	return table
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit returns a campaign's report as JUnit XML. A new or regressed finding fails,
// and a known one is skipped. One more test is the campaign itself, which is in
// error if problem is not nil, and says what was compared. A target with a caveat is a
// skipped test, and one on which irsift went wrong is in error.
func (db *DB) JUnit(r Report, seconds float64, problem error) ([]byte, error) {
	suite := junitSuite{Name: "irsift", Time: fmt.Sprintf("%.3f", seconds), Cases: []junitCase{{Class: "irsift", Name: "campaign"}}}
	if problem != nil {
		suite.Errors, suite.Cases[0].Error = 1, &junitMessage{Message: problem.Error()}
	}
	for _, t := range r.Targets {
		suite.Cases[0].Output += t.String() + "\n"
		if t.Caveat != "" {
			suite.Skipped++
			suite.Cases = append(suite.Cases, junitCase{Class: "irsift.target", Name: t.Target, Skipped: &junitMessage{Message: t.Caveat}})
		}
		if t.InternalErrors > 0 {
			suite.Errors++
			suite.Cases = append(suite.Cases, junitCase{Class: "irsift.internal", Name: t.Target, Error: &junitMessage{Message: t.String()}})
		}
	}
	for _, f := range r.Findings {
		test := junitCase{Class: "irsift." + string(f.Kind), Name: f.ID + " " + f.Title}
		if r.IsNews(f) {
			e, err := db.Evidence(f)
			if err != nil {
				return nil, err
			}
			const longest = 64 << 10
			text := e.Detail + "\n" + e.Case
			suite.Failures++
			test.Failure = &junitMessage{Message: fmt.Sprintf("%s on %s: %s", f.Status, f.Target, f.Title), Type: string(f.Kind), Text: text[:min(len(text), longest)]}
		} else {
			suite.Skipped++
			test.Skipped = &junitMessage{Message: "known before, with the status " + string(f.Status)}
		}
		suite.Cases = append(suite.Cases, test)
	}
	suite.Tests = len(suite.Cases)
	body, err := xml.MarshalIndent(suite, "  ", "  ")
	return []byte(strings.Join([]string{xml.Header + "<testsuites>", string(body), "</testsuites>\n"}, "\n")), err
}
