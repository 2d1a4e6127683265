package gen

import "testing"

func BenchmarkGenerate(b *testing.B) {
	var seed, instrs int
	for b.Loop() {
		seed++
		instrs += Generate(FromSeed(uint64(seed)), Config{Dialect: 22}).Module.NumInstrs()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(instrs), "ns/instr")
}
