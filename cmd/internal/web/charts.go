package web

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/irsift/irsift/corpus"
)

// measure is what one chart shows of each run.
type measure struct {
	Title, Unit, About string
	Series             []series // stacked, from the bottom
}

type series struct {
	Name  string
	value func(corpus.Run) float64
}

var measures = []measure{
	{"Findings", "findings", "distinct findings that the run hit", []series{
		{"known", func(r corpus.Run) float64 { return float64(r.Findings - r.New - r.Regressed) }},
		{"new", func(r corpus.Run) float64 { return float64(r.New) }},
		{"regressed", func(r corpus.Run) float64 { return float64(r.Regressed) }},
	}},
	{"Speed", "programs/s", "programs judged per second, counting the time spent on reductions", []series{
		{"programs/s", func(r corpus.Run) float64 { return float64(r.Programs) / max(r.Seconds, 1e-3) }},
	}},
	{"Volume", "instructions", "instructions in programs whose results were compared", []series{
		{"instructions", func(r corpus.Run) float64 { return float64(r.Instructions) }},
	}},
	{"Reach", "forms", "distinct forms that the output of outside tools has shown", []series{
		{"forms", func(r corpus.Run) float64 { return float64(r.Reach) }},
	}},
	{"Blocks", "blocks", "of LLVM's code that the run and earlier ones on the same build have reached", []series{
		{"blocks", func(r corpus.Run) (sum float64) {
			for _, part := range r.Parts {
				sum += float64(part.Reached)
			}
			return sum
		}},
	}},
}

type chart struct {
	measure
	Bars  []bar
	Ticks []string // from the top
}

type bar struct {
	X, Y, Width, Height float64
	Series, Tip, URL    string
}

// The plot's area, as runs.html has it.
const plotWidth, plotHeight = 1000.0, 100.0

// newsOf returns the address of the findings that were found, or changed their status, during a run.
func newsOf(run corpus.Run) string {
	end := run.Start.Add(time.Duration(run.Seconds+2) * time.Second) // as the address has no fractions
	return filter{}.Link("/", "since", run.Start.Format(time.RFC3339), "until", end.Format(time.RFC3339))
}

func (m measure) chart(runs []corpus.Run) chart {
	c, highest := chart{measure: m}, 0.0
	for _, run := range runs {
		total := 0.0
		for _, s := range m.Series {
			total += s.value(run)
		}
		highest = max(highest, total)
	}
	step := roundUp(highest / 2)
	for i := range 3 {
		c.Ticks = append(c.Ticks, short(step*float64(2-i)))
	}
	slot := plotWidth / float64(len(runs))
	width := min(slot*0.8, 40)
	for i, run := range runs {
		top := plotHeight
		for _, s := range m.Series {
			height := plotHeight * max(s.value(run), 0) / (2 * step)
			top -= height
			tip := fmt.Sprintf("%s %s, %s, %s", short(s.value(run)), s.Name, run.Start.Local().Format("2006-01-02 15:04"), strings.Join(run.Targets, "; "))
			c.Bars = append(c.Bars, bar{slot*(float64(i)+0.5) - width/2, top, width, height, s.Name, tip, newsOf(run)})
		}
	}
	return c
}

// roundUp returns a whole number with one significant digit, at least 1.
func roundUp(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(max(x, 1))))
	return math.Ceil(max(x, 1)/unit) * unit
}

// short writes 1234567 as 1.2M.
func short(x float64) string {
	suffix := ""
	for _, next := range []string{"k", "M", "G", "T"} {
		if x >= 1000 {
			x, suffix = x/1000, next
		}
	}
	return strings.TrimSuffix(strconv.FormatFloat(x, 'f', 1, 64), ".0") + suffix
}

// total adds up what a run did with its targets.
func total(targets []corpus.Tested) (all corpus.Tested) {
	for _, t := range targets {
		all.Conclusive += t.Conclusive
		all.CompiledOnly += t.CompiledOnly
	}
	return all
}

type runsPage struct {
	// Choices are the sets of targets that have been run, of which one may be Chosen.
	Choices []string
	Chosen  string
	Charts  []chart
	Dates   []string     // of the first, the middle and the last run
	Runs    []corpus.Run // the latest first
	Covered corpus.Run   // the latest that had coverage
}

func (s site) runs(w http.ResponseWriter, r *http.Request) error {
	const mostRuns = 250
	all, err := s.db.Runs()
	if err != nil {
		return err
	}
	page := runsPage{Chosen: r.URL.Query().Get("targets")}
	for _, run := range all {
		targets := strings.Join(run.Targets, "; ")
		if page.Choices = append(page.Choices, targets); page.Chosen == "" || page.Chosen == targets {
			page.Runs = append(page.Runs, run)
		}
	}
	slices.Sort(page.Choices)
	page.Choices, page.Runs = slices.Compact(page.Choices), page.Runs[max(0, len(page.Runs)-mostRuns):]
	if len(page.Runs) > 0 {
		for half := range min(3, len(page.Runs)) {
			page.Dates = append(page.Dates, page.Runs[(half*(len(page.Runs)-1)+1)/2].Start.Local().Format(time.DateOnly))
		}
		for _, run := range page.Runs {
			if len(run.Parts) > 0 {
				page.Covered = run
			}
		}
		for _, m := range measures {
			page.Charts = append(page.Charts, m.chart(page.Runs))
		}
	}
	slices.Reverse(page.Runs)
	return render(s, w, http.StatusOK, "runs.html", page)
}
