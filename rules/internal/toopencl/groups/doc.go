// Package groups writes cooperative groups as the built-ins that they stand for, so that kernels with them can
// become OpenCL C. A group is represented by its number of threads. Its output is CUDA or HIP again.
package groups
