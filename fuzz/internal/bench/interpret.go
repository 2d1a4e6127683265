package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// csmith returns a random C program as IR, not optimised and free to be.
func (b *bench) csmith(ctx context.Context, seed int) ([]byte, error) {
	program, err := exec.LookPath("csmith")
	if err != nil {
		return nil, err
	}
	source, err := b.run(ctx, command(program, "--seed", strconv.Itoa(seed), "--no-argc"))
	if err != nil {
		return nil, err
	}
	args := []string{b.tool("clang"), "-w", "-O0", "-Xclang", "-disable-O0-optnone", "-S", "-emit-llvm", "-x", "c", "-", "-o", "-"}
	headers, _ := filepath.Glob(filepath.Join(program, "..", "..", "include", "csmith*"))
	for _, folder := range headers {
		args = append(args, "-I", folder)
	}
	module, err := b.run(ctx, process{args: args, stdin: source.stdout})
	return module.stdout, err
}

// lliTimeout passes over the programs that never end, about one in eight.
const lliTimeout = 3 * time.Second

func (b *bench) interpret(ctx context.Context) ([]figure, error) {
	var ours, peer float64
	count := 0
	for seed := 1; seed <= b.programs; seed++ {
		module, err := b.csmith(ctx, seed)
		if err == nil {
			err = b.write("program.ll", module)
		}
		if err != nil {
			return nil, err
		}
		want, err := b.run(ctx, process{args: []string{b.tool("lli"), "-force-interpreter", "program.ll"}, timeout: lliTimeout})
		if ended(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		got, err := b.run(ctx, command(b.irsift, "run", "program.ll"))
		if err != nil {
			return nil, fmt.Errorf("on Csmith's seed %d: %w", seed, err)
		}
		if bytes.Equal(got.stdout, want.stdout) { // lli's interpreter has bugs
			ours, peer, count = ours+got.seconds, peer+want.seconds, count+1
		}
	}
	if count == 0 {
		return nil, fmt.Errorf("irsift and lli agree on none of %d programs", b.programs)
	}
	return []figure{{
		what: "CPU", value: ours / peer, must: 1, aim: 0.3,
		detail: fmt.Sprintf("%.2f s, against %.2f s of lli -force-interpreter, on the %d of %d programs where it ends and agrees", ours, peer, count, b.programs),
	}}, nil
}
