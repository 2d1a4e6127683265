package interp

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir"
)

// toolOutput skips the test without the tool, or fails it under CI.
func toolOutput(t *testing.T, stdin, tool string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), tool, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, stderr.String())
	}
	return string(out)
}

func needListed(t *testing.T, table keywordTable, what string, names []string, least int) {
	t.Helper()
	if len(names) < least {
		t.Errorf("only %d of LLVM's %s were found", len(names), what)
	}
	for _, name := range names {
		if _, listed := table[name]; !listed {
			t.Errorf("%s is missing from the table of %s", name, what)
		}
	}
}

func submatches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestEveryFlagIsListed(t *testing.T) {
	var names []string
	for flag := ir.Flags(1); flag < ir.UnwindsToCaller; flag <<= 1 {
		names = append(names, strings.Fields(string(flag.Append(nil)))...)
	}
	needListed(t, flagTable, "flags", names, 24)
}

// Bitcode starts with every kind of metadata and of bundle that its writer knows.
func TestLLVMsMetadataAndBundlesAreListed(t *testing.T) {
	dump := toolOutput(t, toolOutput(t, "", "llvm-as-22"), "llvm-bcanalyzer-22", "-dump")
	names := func(record string, skip int) (list []string) {
		for _, line := range submatches(`<`+record+` (.*)/>`, dump) {
			var name []byte
			for _, digits := range submatches(`op\d+=(\d+)`, line)[skip:] {
				n, _ := strconv.Atoi(digits)
				name = append(name, byte(n))
			}
			list = append(list, string(name))
		}
		return list
	}
	needListed(t, metadataTable, "metadata", names("KIND", 1), 40)
	needListed(t, bundleTable, "bundles", names("OPERAND_BUNDLE_TAG", 0), 10)
}

func TestLangRefsKeywordsAreListed(t *testing.T) {
	source, err := os.ReadFile("/usr/share/doc/llvm-22-doc/html/_sources/LangRef.rst.txt")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	section := func(from, to string) string {
		_, rest, _ := strings.Cut(string(source), "\n"+from+"\n---")
		text, _, _ := strings.Cut(rest, "\n"+to+"\n---")
		return text
	}
	attributes := section("Parameter Attributes", "Garbage Collector Strategy Names") + section("Function Attributes", "Call Site Attributes")
	needListed(t, attributeTable, "attributes", submatches("(?m)^``([a-z][\\w-]*).*``\n  ", attributes), 90)

	headings := submatches("(?m)^'``(\\S+)``' Metadata$", string(source))
	var kinds []string
	for _, name := range headings {
		switch {
		case !strings.HasPrefix(name, "llvm.loop.") && name != "llvm.licm.disable":
			kinds = append(kinds, name)
		case loopTreatment(name) == refused:
			t.Errorf("the loop property %s is not listed", name)
		}
	}
	needListed(t, metadataTable, "metadata", kinds, 25)
}

func TestTheManualListsWhatIsNotHarmless(t *testing.T) {
	page, err := os.ReadFile("../../../docs/promises.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range []keywordTable{attributeTable, flagTable, metadataTable, loopPropertyTable, bundleTable} {
		for name, how := range table {
			if how != harmless && !regexp.MustCompile("`[!\"]?"+regexp.QuoteMeta(name)+"[`(\"]").Match(page) {
				t.Errorf("docs/promises.md does not name %s", name)
			}
		}
	}
}

func TestEveryFunctionThatLLVMKnowsIsAccountedFor(t *testing.T) {
	names := submatches(`(?m)available *: '(.*?)'`, toolOutput(t, "", "llvm-tli-checker-22", "--dump-tli", "--triple=x86_64-linux-gnu"))
	if len(names) < 400 {
		t.Fatalf("only %d functions were found", len(names))
	}
	p := Load(new(ir.Module), Every)
	for _, name := range names {
		if _, opaque := opaqueFunctions[name]; !opaque && !p.isReserved(name, ir.CallAttrs{}) {
			t.Errorf("@%s would be taken for an unknown function", name)
		}
	}
}

// LLVM must infer nothing of an opaque function that its event could break.
func TestOpaqueFunctionsKeepWithinWhatLLVMInfers(t *testing.T) {
	var program strings.Builder
	program.WriteString("#define _GNU_SOURCE\n")
	for header := range strings.FieldsSeq("dirent fcntl pwd stdio stdlib string strings sys/stat sys/statvfs sys/time sys/times sys/utsname time unistd utime") {
		fmt.Fprintf(&program, "#include <%s.h>\n", header)
	}
	for name := range opaqueFunctions {
		if !strings.HasPrefix(name, "_") {
			fmt.Fprintf(&program, "void *use_%s = (void *)%[1]s;\n", name)
		}
	}
	declared := toolOutput(t, program.String(), "clang-22", "-xc", "-", "-S", "-emit-llvm", "-w", "-o", "-")
	m, checked := parse(t, toolOutput(t, declared, "opt-22", "-S", "-passes=inferattrs")), 0
	for _, f := range m.Funcs() {
		opaque, ok := opaqueFunctions[f.Name()]
		if !ok {
			continue
		}
		checked++
		attrs := f.CallAttrs()
		effects, limited := attrs.Func.Get("memory")
		if limited != opaque.isQuery || limited && effects.Value != "read" || attrs.Func.Has("noreturn", "allockind") || attrs.Result.Has("nonnull", "range", "dereferenceable") {
			t.Errorf("@%s has %v and %v", f.Name(), attrs.Func, attrs.Result)
		}
		for i, list := range attrs.Params {
			denied := []string{"writeonly", "readnone"}
			if opaque.writes(i) {
				denied[0] = "readonly"
			}
			if list.Has(slices.Concat(denied, []string{"returned", "nonnull", "dereferenceable", "noalias"})...) {
				t.Errorf("parameter %d of @%s has %v", i, f.Name(), list)
			}
		}
	}
	if checked < 70 {
		t.Errorf("only %d functions were checked", checked)
	}
}
