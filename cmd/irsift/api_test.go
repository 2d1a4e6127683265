package main

// The exported API of each release is recorded in testdata/api as Go declarations, one
// file for a package. Unlike export data, these can be read by any later Go, and by a
// reviewer. Both the record and today's source are checked by the toolchain's own
// go/types, and apidiff compares the two. To record a release, run in its checkout:
//
//	go test ./cmd/irsift -run TestAPI -record-api NAME

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/exp/apidiff"
)

var (
	recordAPI = flag.String("record-api", "", "record the exported API under this `name` in testdata/api")
	apiSource = flag.String("api-source", "../..", "the `directory` of the module whose API is recorded or compared")
)

const modulePath = "github.com/irsift/irsift"

func TestAPIKeepsItsPromises(t *testing.T) {
	source := newSourceImporter(t, *apiSource)
	current := source.publicPackages(t)
	if *recordAPI != "" {
		err := os.WriteFile(filepath.Join("testdata", "api", *recordAPI+".txtar"), txtar.Format(declarationsOf(current)), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	records, _ := filepath.Glob("testdata/api/*.txtar")
	if len(records) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, file := range records {
		record, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range breaks(recordedPackages(t, record, source), current) {
			t.Errorf("since %s: %s", filepath.Base(file), change)
		}
	}
}

func TestAPIBreaksAreCaught(t *testing.T) {
	const released = `package p
		const Limit = 4
		type Case struct { Name string; size int }
		func (c *Case) Text() string
		type Judge interface { Judge(*Case) bool }
		func Parse(text string) *Case`
	load := func(name, source string) []*types.Package {
		return recordedPackages(t, &txtar.Archive{Files: []txtar.File{{Name: path.Join(modulePath, name), Data: []byte(source)}}}, nil)
	}
	old := recordedPackages(t, declarationsOf(load("p", released)), nil)
	for _, test := range []struct {
		name, from, to string
		broken         bool
	}{
		{"p", "size int", "Size int; more bool", false},
		{"p", "size int", "size []int", true}, // no longer comparable
		{"p", "Name string", "Title string", true},
		{"p", "Text()", "Text(wide bool)", true},
		{"p", "bool }", "bool; Close() }", true},
		{"p", "func Parse", "func parse", true},
		{"p", "= 4", "= 5", true},
		{"moved", "", "", true},
	} {
		found := breaks(old, load(test.name, strings.Replace(released, test.from, test.to, 1)))
		if (found != nil) != test.broken {
			t.Errorf("%+v gives %q", test, found)
		}
	}
}

// breaks lists the changes that can stop a user's code from compiling.
func breaks(old, current []*types.Package) (found []string) {
	report := apidiff.ModuleChanges(&apidiff.Module{Path: modulePath, Packages: old}, &apidiff.Module{Path: modulePath, Packages: current})
	for _, change := range report.Changes {
		if !change.Compatible {
			found = append(found, change.Message)
		}
	}
	return found
}

func inModule(importPath string) bool { return strings.HasPrefix(importPath+"/", modulePath+"/") }

func isPublic(p *types.Package) bool {
	return p.Name() != "main" && !slices.Contains(strings.Split(p.Path(), "/"), "internal")
}

// An importer checks the declarations of packages, each once.
type importer struct {
	files    *token.FileSet
	checked  map[string]*types.Package
	parse    func(importPath string) ([]*ast.File, error) // nil for one that is not its own
	fallback *importer
}

func newImporter(fallback *importer) *importer {
	return &importer{files: token.NewFileSet(), checked: map[string]*types.Package{"unsafe": types.Unsafe}, fallback: fallback}
}

func (im *importer) Import(importPath string) (*types.Package, error) {
	if im.checked[importPath] != nil {
		return im.checked[importPath], nil
	}
	files, err := im.parse(importPath)
	if err != nil {
		return nil, err
	}
	if files == nil && im.fallback != nil {
		return im.fallback.Import(importPath)
	}
	config := types.Config{Importer: im, IgnoreFuncBodies: true}
	im.checked[importPath], err = config.Check(importPath, im.files, files, nil)
	return im.checked[importPath], err
}

func (im *importer) public(t *testing.T, importPaths []string) (packages []*types.Package) {
	for _, importPath := range importPaths {
		p, err := im.Import(importPath)
		if err != nil {
			t.Fatal(err)
		}
		if isPublic(p) {
			packages = append(packages, p)
		}
	}
	return packages
}

// recordedPackages returns the public packages of a record. Those of other modules come from source.
func recordedPackages(t *testing.T, record *txtar.Archive, source *sourceImporter) []*types.Package {
	im := newImporter(nil)
	if source != nil {
		im.fallback = source.importer
	}
	var importPaths []string
	for _, file := range record.Files {
		importPaths = append(importPaths, file.Name)
	}
	im.parse = func(importPath string) ([]*ast.File, error) {
		i := slices.Index(importPaths, importPath)
		if i < 0 {
			return nil, nil
		}
		file, err := parser.ParseFile(im.files, importPath, record.Files[i].Data, parser.SkipObjectResolution)
		return []*ast.File{file}, err
	}
	return im.public(t, importPaths)
}

// A sourceImporter reads a module and its dependencies from their source.
type sourceImporter struct {
	*importer
	dir    string
	listed map[string]listedPackage
}

type listedPackage struct {
	ImportPath, Name, Dir string
	GoFiles               []string
	ImportMap             map[string]string // to the copies that the standard library vendors
}

func newSourceImporter(t *testing.T, dir string) *sourceImporter {
	s := &sourceImporter{importer: newImporter(nil), dir: dir, listed: map[string]listedPackage{}}
	s.parse = s.parsePackage
	err := s.list("./...")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *sourceImporter) list(pattern string) error {
	cmd := exec.Command("go", "list", "-buildvcs=false", "-deps", "-json=ImportPath,Name,Dir,GoFiles,ImportMap", pattern)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	output, err := cmd.Output()
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		var p listedPackage
		err = decoder.Decode(&p)
		s.listed[p.ImportPath] = p
	}
	return err
}

func (s *sourceImporter) parsePackage(importPath string) (files []*ast.File, err error) {
	if s.listed[importPath].Dir == "" { // only a record still uses it
		err = s.list(importPath)
	}
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", importPath, err)
	}
	p := s.listed[importPath]
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(s.files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, spec := range file.Imports {
			vendored, found := p.ImportMap[strings.Trim(spec.Path.Value, `"`)]
			if found {
				spec.Path.Value = `"` + vendored + `"`
			}
		}
		files = append(files, file)
	}
	return files, nil
}

func (s *sourceImporter) publicPackages(t *testing.T) []*types.Package {
	var importPaths []string
	for importPath, p := range s.listed {
		if inModule(importPath) && isPublic(types.NewPackage(importPath, p.Name)) {
			importPaths = append(importPaths, importPath)
		}
	}
	slices.Sort(importPaths)
	return s.public(t, importPaths)
}
