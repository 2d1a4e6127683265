package main

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// A recorder writes the declarations of exported names, and of each type of the module
// that they lead to. It leaves out what a user cannot see.
type recorder struct {
	seen  map[types.Object]bool
	files map[string]*recordedFile // by import path
}

type recordedFile struct {
	pkg          *types.Package
	imports      map[string]string // the name for each path
	declarations []string
}

func declarationsOf(packages []*types.Package) *txtar.Archive {
	r := recorder{seen: map[types.Object]bool{}, files: map[string]*recordedFile{}}
	for _, p := range packages {
		r.file(p)
		for _, name := range p.Scope().Names() {
			object := p.Scope().Lookup(name)
			if object.Exported() {
				r.declare(object)
			}
		}
	}
	archive := &txtar.Archive{Comment: []byte("The exported API of a release, as api_test.go wrote it. Do not edit.\n")}
	for _, importPath := range slices.Sorted(maps.Keys(r.files)) {
		f := r.files[importPath]
		lines := []string{"package " + f.pkg.Name()}
		for _, imported := range slices.Sorted(maps.Keys(f.imports)) {
			lines = append(lines, fmt.Sprintf("import %s %q", f.imports[imported], imported))
		}
		lines = append(lines, f.declarations...)
		archive.Files = append(archive.Files, txtar.File{Name: importPath, Data: []byte(strings.Join(lines, "\n") + "\n")})
	}
	return archive
}

func (r recorder) file(p *types.Package) *recordedFile {
	if r.files[p.Path()] == nil {
		r.files[p.Path()] = &recordedFile{pkg: p, imports: map[string]string{}}
	}
	return r.files[p.Path()]
}

func (f *recordedFile) qualifier(p *types.Package) string {
	if p == f.pkg {
		return ""
	}
	f.imports[p.Path()] = p.Name()
	return p.Name()
}

func (f *recordedFile) add(parts ...string) {
	f.declarations = append(f.declarations, strings.Join(parts, " "))
}

func (r recorder) declare(object types.Object) {
	if r.seen[object] || object.Pkg() == nil || !inModule(object.Pkg().Path()) {
		return
	}
	r.seen[object] = true
	f := r.file(object.Pkg())
	switch object := object.(type) {
	case *types.Const:
		typ := r.spell(f, object.Type())
		if strings.HasPrefix(typ, "untyped ") {
			typ = ""
		}
		f.add("const", object.Name(), typ, "=", object.Val().ExactString())
	case *types.Var:
		f.add("var", object.Name(), r.spell(f, object.Type()))
	case *types.Func:
		f.add("func", object.Name()+strings.TrimPrefix(r.spell(f, object.Type()), "func"), "{}")
	case *types.TypeName:
		r.declareType(f, object)
	}
}

func (r recorder) declareType(f *recordedFile, object *types.TypeName) {
	named, isNamed := object.Type().(*types.Named)
	if !isNamed || object.IsAlias() {
		f.add("type", object.Name(), "=", r.spell(f, types.Unalias(object.Type())))
		return
	}
	f.add("type", r.spell(f, named), r.spell(f, visiblePart(named.Underlying())))
	for method := range named.Methods() {
		if method.Exported() {
			receiver := r.spell(f, method.Signature().Recv().Type())
			f.add("func ("+receiver+")", method.Name()+strings.TrimPrefix(r.spell(f, method.Type()), "func"))
		}
	}
}

// visiblePart removes a struct's private fields, and keeps whether it can be compared.
func visiblePart(t types.Type) types.Type {
	s, isStruct := t.(*types.Struct)
	if !isStruct {
		return t
	}
	var fields []*types.Var
	for field := range s.Fields() {
		if field.Exported() || field.Embedded() {
			fields = append(fields, field)
		}
	}
	if !types.Comparable(s) && types.Comparable(types.NewStruct(fields, nil)) {
		fields = append(fields, types.NewField(0, nil, "_", types.NewSlice(types.Typ[types.Int]), false))
	}
	return types.NewStruct(fields, nil)
}

// spell returns a type as f must write it, and declares the types that it names.
func (r recorder) spell(f *recordedFile, t types.Type) string {
	r.reach(t)
	return types.TypeString(t, f.qualifier)
}

func (r recorder) reach(t types.Type) {
	var parts []types.Type
	switch t := t.(type) {
	case *types.Alias:
		r.declare(t.Obj())
	case *types.Named:
		r.declare(t.Obj())
		parts = slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		parts = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Interface:
		parts = slices.Collect(t.EmbeddedTypes())
		for method := range t.ExplicitMethods() {
			parts = append(parts, method.Type())
		}
	}
	for _, part := range parts {
		r.reach(part)
	}
}
