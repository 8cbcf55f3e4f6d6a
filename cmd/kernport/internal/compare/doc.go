// Package compare runs a CUDA program and its HIP port in turns on the CPU, and compares the memory
// that each kernel can reach, before and after its launch.
//
// Both programs wait at each launch, so nothing is stored: digests say which memory differs, and only that is read.
// After a tolerated difference, the port gets the original's values, so that rounding does not accumulate.
package compare
