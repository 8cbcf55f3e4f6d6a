// Package toopencl holds the rules from CUDA and HIP to OpenCL, for kernels and for host code.
package toopencl
