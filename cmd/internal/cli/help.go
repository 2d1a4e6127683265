package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/compiler"
	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// examples serve the commands that are made without one.
var examples = map[string][]string{
	"compile": {"compile kernel.ll --target embedded:amdgpu", "compile bug.ll --passes sroa,dce --fault sroa-overlap"},
	"faults":  {"faults", "fuzz --fault gep-fold-struct --time 10s"},
	"fmt":     {"fmt module.ll", "fmt module.bc --llvm 22"},
	"gen":     {"gen --seed 7 --size 50", "gen --target embedded:dxil | irsift check -"},
	"refine":  {"refine fold.ll", "refine before.ll after.ll"},
	"run":     {"run program.ll", "gen | irsift run -"},
	"serve":   {"serve --db nightly.db"},
	"verify":  {"verify module.ll"},
}

func words[T ~string](list []T) (all []string) {
	for _, word := range list {
		all = append(all, string(word))
	}
	return all
}

// choices gives a shell the values of a flag.
var choices = map[string]func(*cobra.Command) []string{
	"fault": func(*cobra.Command) []string {
		list := []string{"all", "none"}
		for _, f := range compiler.Faults() {
			list = append(list, cobra.CompletionWithDesc(f.Name, f.Bug))
		}
		return list
	},
	"target": func(cmd *cobra.Command) []string { return oracle.DefaultTargets(cmd.Context(), "") },
	"format": func(*cobra.Command) []string { return corpus.Formats() },
	"sort":   func(*cobra.Command) []string { return corpus.Sorts() },
	"kind":   func(*cobra.Command) []string { return words(corpus.Kinds()) },
	"status": func(*cobra.Command) []string { return words(append(corpus.Statuses(), corpus.AnyOpen)) },
}

// addHelp gives a tree of commands their examples and their shell completion.
func addHelp(cmd *cobra.Command) {
	for _, line := range examples[cmd.Name()] {
		cmd.Example = strings.TrimPrefix(cmd.Example+"\n  irsift "+line, "\n")
	}
	for name, values := range choices {
		if cmd.Flags().Lookup(name) != nil { // so registering cannot fail
			_ = cmd.RegisterFlagCompletionFunc(name, func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
				return values(cmd), cobra.ShellCompDirectiveNoFileComp
			})
		}
	}
	if strings.Contains(cmd.Use, "ID") {
		cmd.ValidArgsFunction = completeID
	}
	for _, sub := range cmd.Commands() {
		addHelp(sub)
	}
}

// completeID offers nothing if the database cannot be read.
func completeID(cmd *cobra.Command, _ []string, start string) (ids []string, _ cobra.ShellCompDirective) {
	if db, err := corpus.Open(cmd.Flag("db").Value.String()); err == nil {
		list, _ := db.List(corpus.Query{})
		for _, f := range list {
			if strings.HasPrefix(f.ID, start) {
				ids = append(ids, cobra.CompletionWithDesc(f.ID, inline(fmt.Sprint(f.Kind, ": ", f.Title))))
			}
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
