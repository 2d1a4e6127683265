package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const savedCase = `; irsift-case 1
; target: embedded:opt
; faults: gep-fold-struct
; entry: f
; input: %p=&0+0 &0=0102030405060708

@text = constant [2 x i8] c"é"

define i8 @f(ptr %p) {
  %field = getelementptr { i32, i8 }, ptr %p, i32 0, i32 1
  %x = load i8, ptr %field
  %y = add i8 %x, 1
  ret i8 %y
}
`

var elapsed = regexp.MustCompile(`runs and \S+`)

// transcript runs every command that reads a file, in a folder that is also the
// temporary one, and returns all that they say.
func transcript(t *testing.T, folder, name, content string) string {
	dir := filepath.Join(t.TempDir(), folder)
	path := filepath.Join(dir, name)
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	var said bytes.Buffer
	for _, args := range [][]string{
		{"fmt", path}, {"fmt", "-"}, {"verify", path}, {"run", path}, {"check", path}, {"compile", path}, {"refine", path, path},
		{"reduce", path, "-o", path + ".out"}, {"fmt", path + ".out"},
		{"triage", "add", path, "--db", path + ".db"},
	} {
		cmd := exec.Command("irsift", args...)
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout = dir, append(os.Environ(), "TMPDIR="+dir), strings.NewReader(content), &said
		err := cmd.Run()
		if cmd.ProcessState == nil || !slices.Contains([]int{0, 1}, cmd.ProcessState.ExitCode()) {
			t.Fatalf("%v: %v", args, err)
		}
		said.WriteString(cmd.ProcessState.String() + "\n")
	}
	return elapsed.ReplaceAllString(strings.ReplaceAll(said.String(), path, "FILE"), "runs")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := transcript(t, "plain", "case.ll", savedCase)
	for _, part := range []string{`c"\C3\A9"`, "result: i8 6", "miscompile: gepcanon", "wrote FILE.out"} {
		if !strings.Contains(want, part) {
			t.Fatalf("there is no %q in:\n%s", part, want)
		}
	}
	crlf := strings.ReplaceAll(savedCase, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(savedCase)
	size := regexp.MustCompile(`before: .*`)
	for form, content := range map[string]string{
		"CRLF": crlf, "BOM": "\ufeff" + savedCase, "PowerShell": little, "UTF-16BE": big, "no final newline": strings.TrimSpace(savedCase),
	} {
		if got := transcript(t, "Meine Prüfungen", "случай 1.ll", content); size.ReplaceAllString(got, "") != size.ReplaceAllString(want, "") {
			t.Errorf("%s gives\n%s\nnot\n%s", form, got, want)
		}
	}
}
