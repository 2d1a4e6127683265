package signal

import (
	"bytes"
	"regexp"
	"strings"
)

// This file reads what LLVM logs about a batch.
//
// With -opt-bisect-limit, every release names each optional pass and what it runs on:
//
//	BISECT: running pass (5) licm on loop %l in function c3.f
//
// For a pass in focus it is also asked for the code before and after, each under a banner:
//
//	*** IR Dump Before LICMPass on loop %l in function c3.f ***
//
// The pass has changed a program if that program's share of the two differs. Loop passes print
// only the loop, and older releases do not say whose it is. It is then the last function's.

const (
	progressStart = "BISECT: "
	bannerStart   = "*** IR "
)

// turn is the time from a length of the log on, in which the tool works on one program.
type turn struct {
	from  int64
	trace *Trace
}

// dump is the code under one banner, by program.
type dump struct {
	pass    string // in focus, or ""
	isAfter bool
	code    map[*Trace][]byte
	owner   *Trace // of the lines that come
	held    []byte // a comment that belongs to the next function
}

type logReader struct {
	*Recording
	turns  []turn
	open   *dump
	before map[string]*dump // by pass
}

// readLog notes which programs the passes in focus changed. It returns the turns, and the log without its lines of progress.
func (r *Recording) readLog(log []byte) (turns []turn, rest []byte) {
	l := logReader{Recording: r, turns: []turn{{0, r.Rest}}, before: map[string]*dump{}}
	var at int64
	for line := range bytes.Lines(log) {
		at += int64(len(line))
		if progress, found := bytes.CutPrefix(line, []byte(progressStart)); found {
			l.turnTo(string(progress), at)
			continue
		}
		rest = append(rest, line...)
		banner, isBanner := bytes.CutPrefix(bytes.TrimLeft(line, "#; "), []byte(bannerStart))
		if isBanner {
			l.closeDump()
			l.openDump(string(banner))
		} else if l.open != nil {
			l.addToDump(line)
		}
	}
	l.closeDump()
	return l.turns, rest
}

// ownerOf returns the program that a pass runs on, by the words after "on".
func (l *logReader) ownerOf(line string) *Trace {
	_, unit, _ := strings.Cut(line, " on ")
	for word := range strings.FieldsFuncSeq(unit, func(r rune) bool { return r == ' ' || r == '(' || r == ')' || r == ',' || r == '\n' }) {
		if word == "[module]" || word == "module" {
			return l.Rest
		}
		if owner := l.Owners[word]; owner != nil {
			return owner
		}
	}
	return l.turns[len(l.turns)-1].trace
}

func (l *logReader) turnTo(line string, at int64) {
	if owner := l.ownerOf(line); owner != l.turns[len(l.turns)-1].trace {
		l.turns = append(l.turns, turn{at, owner})
	}
}

// bannerForm has when, the pass's class or description, its name if that is given too, and the rest.
var bannerForm = regexp.MustCompile(`^(Dump Before|Dump After|Deleted After) (.*?)(?: \(([\w-]+)\))?( on .*)? \*\*\*`)

func (l *logReader) openDump(banner string) {
	if class, found := strings.CutSuffix(strings.TrimPrefix(banner, "Pass "), " invalidated ***\n"); found {
		for _, pass := range l.Passes {
			if namesPass(class, pass) {
				l.turns[len(l.turns)-1].trace.Act(pass)
			}
		}
		return
	}
	m := bannerForm.FindStringSubmatch(banner)
	if m == nil {
		return
	}
	for _, pass := range l.Passes {
		if len(l.Passes) == 1 || m[3] == pass || namesPass(m[2], pass) { // the tool prints no other
			l.open = &dump{pass: pass, isAfter: m[1] != "Dump Before", code: map[*Trace][]byte{}, owner: l.ownerOf(m[4])}
		}
	}
}

// definition matches the line with which a function or a variable starts.
var definition = regexp.MustCompile(`^(?:define [^@]*@|@|# Machine code for function )"?([^\s(:"]+)`)

func (l *logReader) addToDump(line []byte) {
	d := l.open
	switch {
	case len(line) <= 1 || line[0] == '!' || bytes.HasPrefix(line, []byte("attributes ")) || bytes.HasPrefix(line, []byte("warning: ")):
		return
	case bytes.HasPrefix(line, []byte("; Function Attrs:")):
		d.held = line
		return
	case bytes.HasPrefix(line, []byte("declare ")): // which programs share
		d.held = nil
		return
	case line[0] == 'd' || line[0] == '@' || line[0] == '#':
		if m := definition.FindSubmatch(line); m != nil {
			d.owner = l.Rest
			if owner := l.Owners[string(m[1])]; owner != nil {
				d.owner = owner
			}
		}
	}
	d.code[d.owner], d.held = appendUnnumbered(append(d.code[d.owner], d.held...), line), nil
}

// appendUnnumbered leaves out the numbers of attributes and metadata, which a change to another program shifts.
func appendUnnumbered(code, line []byte) []byte {
	for {
		at := bytes.IndexAny(line, "#!")
		if at < 0 {
			return append(code, line...)
		}
		code, line = append(code, line[:at+1]...), bytes.TrimLeft(line[at+1:], "0123456789")
	}
}

func (l *logReader) closeDump() {
	d := l.open
	l.open = nil
	if d == nil {
		return
	}
	if !d.isAfter {
		l.before[d.pass] = d
		return
	}
	if before := l.before[d.pass]; before != nil {
		for owner, code := range before.code {
			if !bytes.Equal(code, d.code[owner]) {
				owner.Act(d.pass)
			}
		}
	}
	delete(l.before, d.pass)
}
