package corpus

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/reduce"
)

// ImportOptions say how to judge files from elsewhere.
type ImportOptions struct {
	// Options are for the commands that a file names.
	oracle.Options
	// Targets, if any, judge every file in place of what it names.
	Targets []*oracle.Target
	// Decode, if not nil, returns the case behind a file that is not IR, or else nil.
	Decode func(path string) (*oracle.Case, error)
	// Each is told what became of each file.
	Each func(Imported)
}

// Imported is what became of a file: an error, or a verdict, or that and a finding.
type Imported struct {
	Path    string
	Err     error
	Verdict oracle.Verdict
	Finding Finding
	IsNews  bool
}

// Import judges files, and the .ll and .bc files under folders, and reduces and
// files what fails. A file that cannot be judged does not stop it.
func (db *DB) Import(ctx context.Context, paths []string, options ImportOptions) (Report, error) {
	if options.Decode == nil {
		options.Decode = func(string) (*oracle.Case, error) { return nil, nil }
	}
	files, err := expand(paths, options.Decode)
	if err != nil {
		return Report{}, err
	}
	im := importer{Recorder: db.NewRecorder(), replayer: newReplayer(options.Options), decode: options.Decode}
	im.keepsAll = true
	for _, target := range options.Targets {
		im.chosen = append(im.chosen, NewWitness(ctx, target))
	}
	for _, path := range files {
		result := Imported{Path: path}
		var witness Witness
		if witness, result.Verdict, result.Err = im.judge(ctx, path); result.Verdict.IsFinding() {
			result.Finding, err = im.store(ctx, witness, result.Verdict)
			result.IsNews = im.IsNews(result.Finding)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			break
		}
		if options.Each != nil {
			options.Each(result)
		}
	}
	err = cmp.Or(im.Save(nil), err)
	return im.Report(), err
}

func expand(paths []string, decode func(string) (*oracle.Case, error)) (files []string, err error) {
	for _, root := range paths {
		info, err := os.Stat(root)
		if root == "-" || err == nil && !info.IsDir() {
			files = append(files, root)
			continue
		} else if err != nil {
			return nil, err
		}
		// The separator makes the walk follow a root that is a link.
		err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			if c, err := decode(path); c != nil || err != nil || slices.Contains([]string{".ll", ".bc"}, filepath.Ext(path)) {
				files = append(files, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if files == nil {
		return nil, errors.New("there is no .ll or .bc file to add")
	}
	return files, nil
}

type importer struct {
	*Recorder
	replayer
	chosen []Witness
	decode func(string) (*oracle.Case, error)
}

// judge returns the first finding on a file, or else the best verdict.
func (im importer) judge(ctx context.Context, path string) (w Witness, best oracle.Verdict, err error) {
	c, err := im.decode(path)
	file := &oracle.File{Source: text.Source{Name: path}}
	if c == nil && err == nil {
		if file, err = oracle.ReadFile(ctx, path, im.options.Tools); err == nil {
			c, err = file.Case()
		}
	}
	if err != nil {
		return w, best, err
	}
	witnesses := im.chosen
	if witnesses == nil {
		for _, spec := range reduce.Suspects(file, c, im.options.Tools) {
			w, refusal := im.witness(ctx, spec, c.Faults)
			if err = cmp.Or(err, refusal); refusal == nil {
				witnesses = append(witnesses, w)
			}
		}
	}
	for _, w := range witnesses {
		if v := w.target.Judge(ctx, c); v.IsFinding() {
			return w, w.target.Blame(ctx, v), nil
		} else if best.Kind != oracle.Pass || v.Compared > best.Compared {
			best = v
		}
	}
	return w, best, err
}

func (im importer) store(ctx context.Context, w Witness, v oracle.Verdict) (Finding, error) {
	found := w.Sight(v)
	f, err := im.Add(found)
	if err != nil || f.Reduced && !v.Failure.IsVague() {
		return f, err
	}
	if reduced := w.Reduce(ctx, v); reduced != nil {
		return im.AddReduced(found, *reduced)
	}
	return f, nil
}
