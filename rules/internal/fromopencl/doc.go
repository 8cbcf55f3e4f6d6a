// Package fromopencl holds the rules from OpenCL C to CUDA and HIP.
package fromopencl
