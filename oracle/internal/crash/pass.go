package crash

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	runningPass = regexp.MustCompile(`Running pass ['"](.*?)['"] on (?:function ['"]@?(.*?)['"]\.?$|.*)`)
	inFunction  = regexp.MustCompile(` ?\(in function: (.*)\)$|^(?:In function|- function): +(.*)`)
)

// running returns the innermost pass of the stack dump, and the function being compiled.
func (r report) running() (pass, function string) {
	for _, line := range r.lines {
		if !strings.Contains(line, "Running pass") && !strings.Contains(line, "function") {
			continue
		}
		entry, named := runningPass.FindStringSubmatch(line), inFunction.FindStringSubmatch(line)
		switch {
		case entry != nil:
			pass, function = innermost(entry[1]), entry[2]
		case named != nil:
			function = named[1] + named[2]
		}
	}
	return PassName(pass), function
}

// innermost returns "licm" for "function(loop(licm<params>))", so that a pass has
// one name however the pipeline was written.
func innermost(pass string) string {
	pass = withoutTemplates(pass)
	if !strings.Contains(pass, " ") {
		pass = strings.TrimRight(pass[strings.LastIndexByte(pass, '(')+1:], ")")
	}
	return pass
}

//go:embed passes.txt
var passTable string

// passNames maps each other name of a pass to its one name.
var passNames = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for line := range strings.Lines(passTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		spellings := strings.Split(strings.TrimSpace(line), " | ")
		for _, other := range spellings[1:] {
			table[other] = spellings[0]
		}
	}
	return table
})

// PassName returns the one name that a pass has in titles and signatures, whichever
// of its names a release printed. It returns a name that it does not know as it is.
func PassName(printed string) string {
	name := printed
	rest, oldSpelling := strings.CutPrefix(printed, "RISCV ")
	if oldSpelling {
		name = "RISC-V " + rest
	}
	known, found := passNames()[name]
	if found {
		return known
	}
	return name
}

// IsPass reports whether a name is the one name of a pass in the table.
func IsPass(name string) bool { return strings.Contains(passTable, "\n"+name+" | ") }

// PassClasses returns the names that a pass's C++ class has had.
func PassClasses(name string) (classes []string) {
	for other, known := range passNames() {
		if known == name && !strings.Contains(other, " ") {
			classes = append(classes, other)
		}
	}
	slices.Sort(classes)
	return classes
}
