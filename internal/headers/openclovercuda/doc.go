// Package openclovercuda holds the headers that implement OpenCL's host API over the CUDA or HIP runtime,
// and the parts of Make and CMake that build them.
//
// Host code includes cl.h, which is plain C. Each unit of translated kernels includes layer.h, which
// defines the functions as weak symbols. The headers are written for CUDA. The target's file in runtime/
// is written as runtime.h, and HIP's defines those names as its own.
package openclovercuda
