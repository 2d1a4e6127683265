package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
)

//go:embed testdata/large.cpp
var largeSource []byte

func (b *bench) largeModule(ctx context.Context) (string, error) {
	if b.module != "" {
		return filepath.Abs(b.module)
	}
	path := filepath.Join(b.dir, "large.ll")
	_, err := b.run(ctx, process{
		args: []string{b.tool("clang++"), "-std=c++17", "-g", "-O0", "-S", "-emit-llvm", "-x", "c++", "-", "-o", path}, stdin: largeSource,
	})
	return path, err
}

func (b *bench) format(ctx context.Context) ([]figure, error) {
	path, err := b.largeModule(ctx)
	if err != nil {
		return nil, err
	}
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	both, err := b.quickest(ctx,
		process{args: []string{b.irsift, "fmt", path}, discard: true}, process{args: []string{b.tool("opt"), "-S", path}, discard: true})
	if err != nil {
		return nil, err
	}
	ours, peer := both[0], both[1]
	figures := []figure{{
		what: "CPU", value: ours.seconds / peer.seconds, must: 0.6, aim: 0.25,
		detail: fmt.Sprintf("%.2f s, against %.2f s of opt -S, on %.1f MB", ours.seconds, peer.seconds, float64(file.Size())/1e6),
	}}
	if peer.memory > 0 {
		figures = append(figures, figure{
			what: "memory", value: ours.memory / peer.memory, must: 1.5, aim: 1, detail: fmt.Sprintf("%.0f MB, against %.0f MB", ours.memory, peer.memory),
		})
	}
	return figures, nil
}
