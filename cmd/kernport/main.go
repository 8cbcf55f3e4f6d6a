package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

func main() {
	// Nearly all that a run allocates is garbage by the next file, so collect less often than the default.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(800)
		limitMemory()
	}
	// The deepest tree that the limits allow needs more than the default gigabyte towards OpenCL.
	debug.SetMaxStack(math.MaxInt32)
	os.Exit(run(os.Args, os.Stdin, os.Stdout, os.Stderr))
}

// limitMemory runs after each collection, so that the limit stays above what a large input needs.
func limitMemory() {
	const usual = 230 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(live)
	// A long chain of operators makes a deep stack, which counts against the limit too.
	debug.SetMemoryLimit(int64(max(usual, (live[0].Value.Uint64()+live[1].Value.Uint64())*2)))
	runtime.AddCleanup(new([32]byte), func(struct{}) { limitMemory() }, struct{}{})
}
