package corpus

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/corpus/internal/markdown"
	"github.com/irsift/irsift/oracle"
)

// This file writes a bug report for someone who has no irsift.

func (e exporter) bugReport(ctx context.Context) ([]byte, error) {
	c, err := parseStored(e.Case)
	if err != nil {
		return nil, err
	}
	var page strings.Builder
	fmt.Fprintf(&page, "## %s\n\n", markdown.Code(e.heading()))
	for _, row := range [][2]string{{"Version", e.Version}, {"First bad release", e.FirstBad}, {"Fixed in", e.FixedIn}, {"First bad pass", e.Pass}} {
		if row[1] != "" {
			fmt.Fprintf(&page, "- %s: %s\n", row[0], markdown.Code(row[1]))
		}
	}
	for _, line := range e.otherReleases(ctx, c.Target) {
		fmt.Fprintf(&page, "- %s\n", line)
	}
	if !e.Reduced {
		page.WriteString("- The case has not been reduced.\n")
	}
	if e.Flaky {
		page.WriteString("- It fails only on some runs.\n")
	}
	// The header would only distract those who have no irsift.
	command, module := e.Command+" < bug.ll", text.Print(c.Module)
	runsItself := oracle.Supports(c.Target, oracle.TakesOptions) && !oracle.Supports(c.Target, oracle.CompilesAlone)
	switch {
	case e.Command == "":
		command, module = "irsift check bug.ll", e.Case
	case runsItself && e.Program == "":
		command, module = "irsift check --trust bug.ll", e.Case
	case runsItself: // the program is what shows it
		command = ""
	}
	if page.WriteString("\n### To reproduce\n\n"); command != "" {
		fmt.Fprintf(&page, "%s\nwith this `bug.ll`:\n\n", markdown.Block("sh", command))
	}
	page.WriteString(markdown.Block("llvm", module))
	if link := explorerLink(e.Command, module); link != "" {
		fmt.Fprintf(&page, "\n[Try it on trunk in Compiler Explorer](%s)\n", link)
	}
	e.writeOutcome(&page)
	if e.Program != "" {
		page.WriteString(folded("A program that shows it, as <code>program.ll</code>", markdown.Block("llvm", e.Program)))
	}
	if pair := alivePair(e.Before, e.After); pair != "" {
		page.WriteString(folded("For Alive2", markdown.Block("llvm", pair)))
	}
	if header, _, _ := strings.Cut(e.Case, "\n\n"); module != e.Case && strings.HasPrefix(header, ";") {
		page.WriteString(folded("For irsift, which takes this page as a case", markdown.Block("text", header)))
	}
	return []byte(page.String()), nil
}

// otherReleases says what the installed ones do with the case: all that are newer, and the older down to the first that passes.
func (e exporter) otherReleases(ctx context.Context, target string) (lines []string) {
	if !e.triesOthers || e.Kind == oracle.Hang { // each would take the whole timeout
		return nil
	}
	releases, _ := releasesFor(target, nil) // which fails only for those that are chosen
	ready, _, _ := loadReleases(ctx, e.Case, releases, e.options)
	for _, p := range slices.Backward(ready) {
		age := compareVersions(p.version, e.Version)
		if p.version == "" || age == 0 {
			continue
		}
		v, outcome := p.target.Judge(ctx, p.c), "cannot be judged on this case"
		if e.shownBy(v) {
			outcome = "fails in the same way"
		} else if v.Kind == oracle.Pass {
			outcome = "gets this case right"
		}
		line := fmt.Sprintf("%s %s, as %s", markdown.Code(p.version), outcome, markdown.Code(oracle.JoinCommand(p.compileLine())))
		if v.Kind == oracle.Pass && age > 0 {
			line += ". **It may have been fixed already**"
		}
		if lines = append(lines, line); v.Kind == oracle.Pass && age < 0 {
			break
		}
	}
	return lines
}

func folded(summary, content string) string {
	return "\n<details><summary>" + summary + "</summary>\n\n" + content + "\n</details>\n"
}

func (e exporter) writeOutcome(page *strings.Builder) {
	if e.Kind == oracle.Miscompile && e.Detail != "" {
		values, assembly := e.Values()
		fmt.Fprintf(page, "\n### Wanted and got\n\n%s", markdown.Block("text", values))
		if strings.Contains(values, "&") {
			page.WriteString("\n`&N=` gives the bytes of buffer N in hexadecimal, and `&N+K` points K bytes into it.\n")
		}
		if strings.Contains(values, "\nat: ") {
			page.WriteString("\n`at` is the instruction of the output at which it leaves the source.\n")
		}
		if assembly != "" {
			fmt.Fprintf(page, "\n### Assembly\n\n%s", markdown.Block("asm", assembly))
		}
	} else if e.Detail != "" {
		fmt.Fprintf(page, "\n### Wanted and got\n\nIt should compile. It gives:\n\n%s", markdown.Block("text", e.Detail))
	}
	if e.After != "" {
		fmt.Fprintf(page, "\n### After the pass\n\n%s", markdown.Block("llvm", e.After))
	}
}

// explorerLink returns an address that holds a whole session of opt or llc, or "" if that would be too long for a browser.
func explorerLink(command, module string) string {
	const longest = 8000
	type compiler struct {
		ID      string `json:"id"`
		Options string `json:"options"`
	}
	type session struct {
		ID        int        `json:"id"`
		Language  string     `json:"language"`
		Source    string     `json:"source"`
		Compilers []compiler `json:"compilers"`
	}
	args, _ := oracle.SplitCommand(command) // nil for what is no plain command
	if len(args) == 0 || !oracle.Supports(command, oracle.TakesOptions|oracle.CompilesAlone) {
		return ""
	}
	tool := compiler{oracle.Command{Args: args}.Tool() + "trunk", oracle.JoinCommand(args[1:])}
	state, err := json.Marshal(map[string][]session{"sessions": {{1, "llvm", module, []compiler{tool}}}})
	if link := "https://godbolt.org/clientstate/" + url.QueryEscape(base64.StdEncoding.EncodeToString(state)); err == nil && len(link) <= longest {
		return link
	}
	return ""
}

// alivePair returns one module with a function before and after a pass, as @src and @tgt. It is empty if they do not fit in one.
func alivePair(before, after string) string {
	source, sourceErr := text.Source{Text: before}.Parse()
	output, outputErr := text.Source{Text: after}.Parse()
	if sourceErr != nil || outputErr != nil {
		return ""
	}
	src, tgt := onlyFunction(source), onlyFunction(output)
	if src == nil || tgt == nil || src.ValueType() != tgt.ValueType() || hasNodes(source) && hasNodes(output) {
		return ""
	}
	if hasNodes(output) {
		source.SetNodes(output.Nodes())
	}
	src.SetRef(ir.GlobalRef("src", src.Ref().Type()))
	tgt.SetRef(ir.GlobalRef("tgt", tgt.Ref().Type()))
	source.SetFuncs(source.Funcs())
	for _, f := range output.Funcs() {
		if source.Func(f.Name()) == nil {
			source.PutFunc(f)
		}
	}
	if verify.Module(source) != nil {
		return ""
	}
	return text.Print(source)
}

func onlyFunction(m *ir.Module) *ir.Func {
	if defined := slices.DeleteFunc(slices.Clone(m.Funcs()), (*ir.Func).IsDecl); len(defined) == 1 {
		return defined[0]
	}
	return nil
}

func hasNodes(m *ir.Module) bool {
	for range m.Nodes() {
		return true
	}
	return false
}
