package driver

import (
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// Focusable is a driver whose compiler can say what a pass has changed.
type Focusable interface {
	// NamedPasses returns the passes that its options name one by one.
	NamedPasses() []string
	// FocusOn returns nil if the compiler has no such pass. Otherwise it returns the driver,
	// which puts the pass into the pipelines that it chooses.
	FocusOn(ctx context.Context, pass string) Driver
}

// noLimit makes LLVM name each optional pass that it runs, and skip none.
const noLimit = "-opt-bisect-limit=1073741824"

// commandFor returns what compiles a job. If that is recorded, the tool is asked for the log
// that package signal reads.
func (t *tool) commandFor(job Job) Command {
	command := t.command.within(job.Timeout)
	if job.Recording == nil {
		return command
	}
	command.recording = job.Recording
	if !t.options.Has("opt-bisect-limit") {
		command = command.plus(noLimit)
	}
	passes := job.Recording.Passes
	if len(passes) == 0 {
		return command
	}
	if !t.printsChanges() {
		return command.plus("-print-before="+strings.Join(passes, ","), "-print-after="+strings.Join(passes, ","))
	}
	names := slices.Clone(passes)
	for _, pass := range passes { // releases up to 15 filter by class
		names = append(names, crash.PassClasses(pass)...)
	}
	changes := "-print-changed=quiet"
	if slices.ContainsFunc(passes, func(pass string) bool { return strings.Contains(pass, "loop") }) {
		changes = "-print-changed" // which alone tells of a loop that is gone or must be visited anew
	}
	return command.plus(changes, "-print-before-changed", "-filter-passes="+strings.Join(names, ","))
}

// printsChanges reports whether the tool can print only what has changed. That takes a
// twentieth of the time of printing all, which it does word by word.
func (t *tool) printsChanges() bool {
	usesOld := t.options.Has("enable-new-pm") && !t.options.IsOn("enable-new-pm")
	return t.name == "opt" && t.dialect >= newPassManager && !usesOld
}

func (t *tool) NamedPasses() []string { return nil }

// FocusOn is for a backend, which cannot be told what passes to run.
func (t *tool) FocusOn(ctx context.Context, pass string) Driver {
	if crash.IsPass(pass) || t.name == "llc" && t.plus("-stop-after="+pass).Accepts(ctx) {
		return t.with(t.Args())
	}
	return nil
}

var (
	// pipelineItem has a name, and then a bracket if that is of an adaptor such as function(...).
	pipelineItem = regexp.MustCompile(`([\w.-]+)(?:<[^()]*?>+)?(\(|\)|,|$)`)
	// changesNothing matches whole pipelines, and what only looks at the code.
	changesNothing = regexp.MustCompile(`^(default|(thin|fat)?lto(-pre-link)?|require|invalidate|verify.*|print.*|no-op-.*|lint|dot-.*|view-.*|aa-eval)$`)
)

func (o *opt) NamedPasses() (passes []string) {
	add := func(name string) {
		if !changesNothing.MatchString(name) && !slices.Contains(passes, name) {
			passes = append(passes, name)
		}
	}
	for _, option := range o.options {
		if option.Role == platform.Other && option.Value == "" && crash.IsPass(option.Name) {
			add(option.Name) // as the old pass manager takes it
		}
	}
	for _, item := range pipelineItem.FindAllStringSubmatch(o.options.Value("passes"), -1) {
		if item[2] != "(" {
			add(item[1])
		}
	}
	return passes
}

// loopSample lets a loop pass show whether it needs MemorySSA.
const loopSample = "define void @f(i1 %c) {\n  br label %l\nl:\n  br i1 %c, label %l, label %x\nx:\n  ret void\n}\n"

func (o *opt) FocusOn(ctx context.Context, pass string) Driver {
	focused := *o
	if slices.Contains(o.NamedPasses(), pass) {
		return &focused
	}
	others := slices.DeleteFunc(slices.Clone(o.options), func(option platform.Option) bool {
		return option.Role == platform.Passes || crash.IsPass(option.Name)
	})
	for _, adaptor := range []string{"function(*)", "function(loop-mssa(*))", "cgscc(*)", "module(*)"} {
		pipeline := strings.Replace(adaptor, "*", pass, 1)
		command := o.command
		command.Args = slices.Concat([]string{o.program}, others.Words(), []string{"-passes=" + pipeline, "-disable-output"})
		if _, err := command.Output(ctx, []byte(loopSample)); err == nil {
			focused.inFocus = append(slices.Clip(o.inFocus), pipeline)
			return &focused
		}
	}
	return nil
}

// withFocus returns a pass in focus alone, before a pipeline or after it.
func (o *opt) withFocus(random *rand.Rand, pipeline string) string {
	if len(o.inFocus) == 0 {
		return pipeline
	}
	pass := o.inFocus[random.IntN(len(o.inFocus))]
	return [...]string{pass, pass + "," + pipeline, pipeline + "," + pass}[random.IntN(3)]
}
