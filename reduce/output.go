package reduce

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// chooseOutput settles where the result goes, and whether as bitcode.
func (j *job) chooseOutput() error {
	path := j.path
	switch {
	case j.InPlace && (j.Output != "" || path == "-"):
		return errors.New("--in-place needs a file, and no -o")
	case j.InPlace && j.extension != filepath.Ext(path) && !j.file.IsBitcode() && !j.machine:
		return errors.New("--in-place would replace source code with its IR; give -o")
	case j.InPlace:
		j.Output, j.Bitcode = path, j.Bitcode || j.file.IsBitcode()
	case j.Output == "" && (j.file.IsBitcode() || j.Bitcode):
		j.Output = "reduced.bc"
	case j.Output == "" && j.input.Case == nil && j.extension != "":
		j.Output = "reduced" + j.extension
	case j.Output == "":
		j.Output = "reduced.ll"
	}
	if stem := strings.TrimSuffix(j.Output, filepath.Ext(j.Output)); j.ToMIR && j.Output != "-" {
		if j.machineOutput = stem + ".mir"; j.Output == j.machineOutput {
			j.Output = stem + ".ll"
		}
	}
	extension := filepath.Ext(j.Output)
	j.Bitcode = j.Bitcode || extension == ".bc" && !j.InPlace || j.file.IsBitcode() && extension != ".ll" && j.Output != "-"
	if sameFile(j.path, j.Output) && !j.InPlace {
		return fmt.Errorf("the output %s is the input; name another with -o, or add --in-place", j.Output)
	}
	if j.Script != nil && sameFile(j.Script[0], j.Output) {
		return fmt.Errorf("the output %s is the test script", j.Output)
	}
	out, err := os.Stat(j.Output)
	if j.stream = j.Output == "-" || err == nil && !out.Mode().IsRegular(); j.stream {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(j.Output); err == nil {
		j.Output = resolved
	}
	if _, err := os.Stat(filepath.Dir(j.Output)); err != nil {
		return fmt.Errorf("cannot write %s: %w", j.Output, err)
	}
	return nil
}

// save writes a result. A stream gets only the last.
func (j *job) save(ctx context.Context, text []byte, last bool) (err error) {
	if j.stream && !last {
		return nil
	}
	if j.Bitcode {
		if text, err = j.file.Assemble(context.WithoutCancel(ctx), text, j.Tools); err != nil {
			return err
		}
	}
	switch {
	case j.Output == "-":
		_, err = os.Stdout.Write(text)
		return err
	case j.stream:
		return os.WriteFile(j.Output, text, 0o600)
	}
	return replaceFile(j.Output, text)
}

// replaceFile never leaves a file half written.
func replaceFile(path string, data []byte) error {
	mode := os.FileMode(0o644)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
	}
	temporary := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	defer os.Remove(temporary)
	if err := os.WriteFile(temporary, data, mode); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// saveOthers writes the other failures beside the result.
func (j *job) saveOthers(others map[string]other) (saved []Other, err error) {
	if j.stream {
		return nil, nil
	}
	stem, extension := strings.TrimSuffix(j.Output, filepath.Ext(j.Output)), ".ll"
	if j.file.IsMIR() {
		extension = ".mir"
	}
	for n, key := range slices.Sorted(maps.Keys(others)) {
		path := fmt.Sprintf("%s.other-%d%s", stem, n+1, extension)
		if sameFile(j.path, path) {
			continue
		}
		if err := replaceFile(path, others[key].text); err != nil {
			return saved, err
		}
		saved = append(saved, Other{path, others[key].title})
	}
	return saved, nil
}

func sameFile(path, other string) bool {
	in, inErr := os.Stat(other)
	out, outErr := os.Stat(path)
	return inErr == nil && outErr == nil && os.SameFile(in, out)
}
