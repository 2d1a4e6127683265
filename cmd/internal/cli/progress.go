package cli

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// logInterval is how often progress gets a line when stderr is not a terminal.
const logInterval = 10 * time.Second

// progress shows one live line on a terminal, and a line now and then in a log.
type progress struct {
	bars   *mpb.Progress // nil in a log
	bar    *mpb.Bar
	line   atomic.Pointer[string]
	logged time.Time
}

func newProgress() *progress {
	p := &progress{logged: time.Now()}
	p.line.Store(new(""))
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.bars = mpb.New(mpb.WithOutput(os.Stderr))
		p.bar = p.bars.New(0, mpb.NopStyle(), mpb.BarRemoveOnComplete(),
			mpb.PrependDecorators(decor.Spinner(nil), decor.Any(func(decor.Statistics) string { return " " + *p.line.Load() })))
	}
	return p
}

func (p *progress) set(line string) {
	if p.line.Store(&line); p.bars == nil && time.Since(p.logged) >= logInterval {
		p.logged = time.Now()
		p.say(line)
	}
}

func (p *progress) say(message string) {
	if p.bars != nil {
		fmt.Fprintln(p.bars, message)
	} else {
		fmt.Fprintln(os.Stderr, message)
	}
}

func (p *progress) stop() {
	if p.bars != nil {
		p.bar.Abort(true)
		p.bars.Wait()
	}
}

// bar draws how much of some work is done.
func bar(done, all int) string {
	const width = 20
	full := width * done / max(all, 1)
	return "[" + strings.Repeat("=", full) + strings.Repeat(" ", width-full) + "]"
}
