// Package runtimeoveropencl holds the header-only C++17 runtime that implements CUDA's and HIP's runtime
// API over OpenCL, for the host code of programs translated to OpenCL.
//
// The API's declarations come from package toolkitoverclang, and are written under opencl/toolkit. In the include
// folder, runtime/ is the vendor-neutral implementation, calls/ defines each vendor's calls over it,
// and the rest are what host code includes. docs/opencl-runtime.md describes its behaviour.
package runtimeoveropencl
