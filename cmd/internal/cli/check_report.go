package cli

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/irsift/irsift/oracle"
)

// showChecked prints the verdict on a file that was checked alone, and on each function if it has several.
func showChecked(r checked) error {
	printVerdict(string(r.whole.Kind), r.whole)
	if len(r.functions) < 2 {
		if v := r.whole; v.Kind == oracle.Pass && v.BlocksReached < v.Blocks {
			fmt.Printf("reached:  %d of %s\n", v.BlocksReached, plural(v.Blocks, "block"))
		}
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nVERDICT\tCOMPARED\tBLOCKS\tFUNCTION")
	for _, v := range r.functions {
		blocks := "-"
		if v.Blocks > 0 {
			blocks = fmt.Sprintf("%d/%d", v.BlocksReached, v.Blocks)
		}
		fmt.Fprintf(table, "%s\t%d/%d\t%s\t%s\n", v.Kind, v.Compared, v.Inputs, blocks, functionLine(v))
	}
	err := table.Flush()
	showTotals([]checked{r})
	return err
}

// functionLine names a function, with what is wrong or why it was not compared.
func functionLine(v oracle.Verdict) string {
	if v.Kind == oracle.Pass && v.Compared > 0 && v.Blocks > 0 && v.BlocksReached == 0 {
		return "@" + inline(v.Function) + ": each run was compared only up to a call"
	}
	if v.Kind == oracle.Pass && v.Compared > 0 {
		return "@" + inline(v.Function)
	}
	return "@" + inline(v.Function) + ": " + v.Title
}

// showAllChecked prints a line for each file, and for each function that has not passed.
func showAllChecked(results []checked) {
	counts := map[string]int{}
	for _, r := range results {
		v := r.whole
		line := fmt.Sprintf("%s: %s: %s", inline(r.path), v.Kind, titleOf(v))
		if v.Target != "" {
			line += ", on " + inline(v.Target)
		}
		if v.Kind == oracle.Pass && v.BlocksReached < v.Blocks {
			line += fmt.Sprintf("; reached %d of %s", v.BlocksReached, plural(v.Blocks, "block"))
		}
		fmt.Println(line)
		for _, f := range r.functions {
			if f.Kind != oracle.Pass && len(r.functions) > 1 {
				fmt.Printf("  %s %s\n", f.Kind, functionLine(f))
			}
		}
		if v.Kind == oracle.Pass && v.Compared == 0 {
			v.Kind = "compiled only"
		}
		counts[string(v.Kind)]++
	}
	var parts []string
	for _, kind := range []string{"pass", "compiled only", "inconclusive", "crash", "hang", "invalid", "miscompile"} {
		if counts[kind] > 0 {
			parts = append(parts, fmt.Sprint(counts[kind], " ", kind))
		}
	}
	showTotals(results)
	fmt.Printf("%s: %s\n", plural(len(results), "file"), strings.Join(parts, ", "))
}

// showTotals prints the share of functions that were compared, and the commonest reasons for the rest.
func showTotals(results []checked) {
	const mostReasons = 5
	var functions, compared, blocks, reached int
	reasons := map[string]int{}
	for _, r := range results {
		blocks += r.whole.Blocks
		reached += r.whole.BlocksReached
		functions += len(r.functions)
		for _, v := range r.functions {
			if v.Compared > 0 {
				compared++
			} else {
				reasons[v.Title]++
			}
		}
	}
	fmt.Printf("\n%d of %s compared (%d%%)", compared, plural(functions, "function"), 100*compared/max(functions, 1))
	if blocks > 0 {
		fmt.Printf("; their inputs reached %d of %s (%d%%)", reached, plural(blocks, "block"), 100*reached/blocks)
	}
	fmt.Println()
	printCommonest("  %d not compared: %s\n", reasons, mostReasons)
}

// verdictJSON is what files and functions have in common in 'check --json'.
type verdictJSON struct {
	Verdict       oracle.Kind `json:"verdict"`
	Reason        string      `json:"reason"`
	Compared      int         `json:"compared"`
	Inputs        int         `json:"inputs"`
	Blocks        int         `json:"blocks,omitempty"`
	BlocksReached int         `json:"blocks_reached,omitempty"`
	Detail        string      `json:"detail,omitempty"`
	InternalError string      `json:"internal_error,omitempty"`
}

type fileJSON struct {
	File   string `json:"file"`
	Target string `json:"target"`
	verdictJSON
	Functions []functionJSON `json:"functions"`
}

type functionJSON struct {
	Name string `json:"name"`
	verdictJSON
}

func jsonOf(v oracle.Verdict) verdictJSON {
	if v.Kind == oracle.Pass {
		v.Detail = ""
	}
	return verdictJSON{v.Kind, v.Title, v.Compared, v.Inputs, v.Blocks, v.BlocksReached, v.Detail, v.InternalError}
}

func printChecked(results []checked) error {
	files := make([]fileJSON, len(results))
	for i, r := range results {
		files[i] = fileJSON{File: r.path, Target: r.whole.Target, verdictJSON: jsonOf(r.whole), Functions: []functionJSON{}}
		for _, v := range r.functions {
			files[i].Functions = append(files[i].Functions, functionJSON{v.Function, jsonOf(v)})
		}
	}
	return printJSON(files)
}
