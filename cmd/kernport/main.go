package main

import (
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
	os.Exit(run(os.Args, os.Stdin, os.Stdout, os.Stderr))
}

// limitMemory runs after each collection, so that the limit stays above what a large input needs.
func limitMemory() {
	const usual = 230 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(int64(max(usual, live[0].Value.Uint64()*7/4)))
	runtime.AddCleanup(new([32]byte), func(struct{}) { limitMemory() }, struct{}{})
}
