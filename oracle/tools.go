package oracle

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// Tools says whose LLVM tools to use: a release such as "22", a bin folder, or
// "" for what is on the PATH.
type Tools string

// newestTried is the newest release whose suffix is looked for on the PATH.
const newestTried = ir.NewestDialect + 10

// FindAll returns the installed versions of a tool such as "opt": the one with
// no suffix first, then from the oldest to the newest.
func (t Tools) FindAll(tool string) (found []string) {
	names := []string{filepath.Join(string(t), tool)}
	if t == "" {
		for release := ir.OldestDialect; release <= newestTried; release++ {
			names = append(names, fmt.Sprintf("%s-%d", tool, release))
		}
	} else if _, err := strconv.Atoi(string(t)); err == nil {
		names = []string{tool + "-" + string(t)}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil
	})
}

// Find returns the command for a tool: the one with no suffix, else the newest.
func (t Tools) Find(tool string) (string, error) {
	switch found := t.FindAll(tool); {
	case len(found) == 0 && t == "":
		return "", fmt.Errorf("%s is not installed; put LLVM's tools on the PATH, or give their folder to --llvm", tool)
	case len(found) == 0:
		return "", fmt.Errorf("there is no %s for --llvm %s", tool, t)
	case found[0] == tool:
		return tool, nil
	default:
		return found[len(found)-1], nil
	}
}

var toolName = regexp.MustCompile(`^(opt|llc|lli)(-[\d.]+)?(\.exe)?$`)

// resolve finds a stock tool among t's, if they were chosen or it is missing.
func (t Tools) resolve(program string) (string, error) {
	if m := toolName.FindStringSubmatch(filepath.Base(program)); m != nil && (t != "" || program == m[1]) {
		return t.Find(m[1])
	}
	if _, err := exec.LookPath(program); err != nil {
		return "", fmt.Errorf("cannot run %s: it is not installed, or not executable", program)
	}
	return program, nil
}

// checkUntrusted refuses a command from a file unless it is a stock opt or llc
// with options that neither load code nor name files. As LLVM has thousands of
// options, such a command also runs in an empty folder.
func checkUntrusted(args []string) error {
	const remedy = "; read the command, and add --trust to run it"
	if m := toolName.FindStringSubmatch(args[0]); m == nil || m[1] == "lli" {
		return fmt.Errorf("the file asks to run %q, and only opt and llc run from a file"+remedy, args[0])
	}
	for _, option := range platform.ParseOptions(args[1:]) {
		if !option.IsHarmless() {
			return fmt.Errorf("the file asks to run %s with %q, which may load code or touch files"+remedy, args[0], JoinCommand(option.Words))
		}
	}
	return nil
}
