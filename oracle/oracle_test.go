package oracle

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/irsift/irsift/compiler/ir/text"
)

func TestRefine(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/refine.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		c, err := (&File{Source: text.Source{Name: file.Name, Text: string(file.Data)}}).Case()
		if err != nil {
			t.Fatal(err)
		}
		v, err := Refine(t.Context(), c.Module, c.Module)
		got := string(v.Kind)
		if v.IsFinding() {
			got = v.Title
		}
		if err != nil || !strings.HasPrefix(file.Name, got+":") {
			t.Errorf("%s\ngot %s: %s\n%s%v", file.Name, v.Kind, v.Title, v.Detail, err)
		}
	}
}

// caseOfFormat1 must stay readable by every later release.
const caseOfFormat1 = `; irsift-case 1
; target: "filter:sed 's/a/b/'\ncat"
; faults: one two
; seed: 7
; entry: f
; input: %a+b=0x5,poison,undef %p=&1+2 %w=0x10000000000000000 &0= &1=00ff10 skew=4 constant poison=1 vscale=4 world=3
; input: none
; from-the-future: kept
; and a remark

define ptr @f(<3 x i8> %"a b", ptr %p, i65 %w) {
  ret ptr %p
}
`

func TestCaseRoundTrip(t *testing.T) {
	c, err := ParseCase(text.Source{Text: caseOfFormat1})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(caseOfFormat1, string(c.Text())); diff != "" {
		t.Error(diff)
	}
	var results []string
	for e := range c.Run(RunOptions{}) {
		results = append(results, e.Result)
	}
	if want := []string{"ptr &1+2", "ptr null"}; !slices.Equal(results, want) {
		t.Errorf("got %q, want %q", results, want)
	}
}

func TestBadHeaders(t *testing.T) {
	for header, want := range map[string]string{
		"; irsift-case 2":                             "1:1: this case has format 2",
		"; irsift-case 1\n; seed: x":                  "2:1: the seed",
		"; irsift-case 1\n; input: %p=&0+0":           "2:1: the input has no buffer &0",
		"; irsift-case 1\n; input: &0=00 poison=1":    "2:1: bad poison",
		"; irsift-case 1\n;\n; input: %x=twelve &1=0": "3:1: bad %x",
	} {
		if _, err := ParseCase(text.Source{Text: header}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, not %q", header, err, want)
		}
	}
}

// FuzzCase reads a case, and runs it: nothing that is valid may trip the interpreter.
func FuzzCase(f *testing.F) {
	f.Add(caseOfFormat1)
	archive, _ := txtar.ParseFile("testdata/refine.txtar")
	for _, file := range archive.Files {
		f.Add("; irsift-case 1\n; entry: src\n; input: %x=1 %p=&0+0 &0=0102030405060708\n" + string(file.Data))
	}
	f.Fuzz(func(t *testing.T, src string) {
		c, err := (&File{Source: text.Source{Text: src}}).Case()
		if err != nil {
			return
		}
		again, err := ParseCase(text.Source{Text: string(c.Text())})
		if err != nil || string(again.Text()) != string(c.Text()) {
			t.Fatalf("%v\n%s", err, c.Text())
		}
		for e := range c.Run(RunOptions{Steps: 1000}) {
			if strings.Contains(e.Result, "internal error") {
				t.Fatal(e.Result)
			}
		}
	})
}

func TestCommandsSurviveQuoting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := rapid.SliceOfN(rapid.StringMatching(`[a-z {}<>();,'"\\$*~#=\n-]{0,8}|-passes=[a-z<>( )]{0,6}`), 1, 4).Draw(t, "args")
		if got, err := SplitCommand(JoinCommand(args)); err != nil || !slices.Equal(got, args) {
			t.Fatalf("%q joins as %s, which splits as %q: %v", args, JoinCommand(args), got, err)
		}
	})
	if got, _ := SplitCommand("opt -passes=default<O2>,function(dce) -S"); len(got) != 3 || got[1] != "-passes=default<O2>,function(dce)" {
		t.Errorf("a bare pipeline splits as %q", got)
	}
}

func TestUntrustedCommands(t *testing.T) {
	for line, allowed := range map[string]bool{
		"opt-22 -passes=default<O2> -S -disable-output {}":                   true,
		"llc -mtriple amdgcn-- -amdgpu-load-store-vectorizer=0 -o /dev/null": true,
		"llc -filetype=obj -o -":                                             true,
		"lli":                                                                false,
		"./opt":                                                              false,
		"optimise":                                                           false,
		"opt -load x.so":                                                     false,
		"opt --load-pass-plugin=x.so":                                        false,
		"opt -o out":                                                         false,
		"opt -stats-file=s":                                                  false,
		"opt -pass-remarks-output=r":                                         false,
		"opt -exec-on-ir-change=sh":                                          false,
		"opt -passes=dot-cfg":                                                false,
		"opt @options":                                                       false,
		"opt -new-option=../x":                                               false,
	} {
		if err := checkUntrusted(strings.Fields(line)); (err == nil) != allowed {
			t.Errorf("%s: %v", line, err)
		}
	}
}
