// Package deviceoveropencl is the device library with which CUDA and HIP device code
// builds as C++ for OpenCL, under the vendors' own names.
//
// include/PATH is written to the output as kernport/PATH.
//
// It shares headers with CUDA and HIP: toolkitoverclang's as clcpp/prelude/PATH, and support's
// (PTX, SIMD, directed rounding) as clcpp/support/NAME. Those lose only the includes that OpenCL
// lacks. They are read between shared/begin.h and shared/end.h, with the macros that core.h defines.
//
// names.tsv says which header defines each name. `go test -tags toolchain -update` makes it from the headers.
package deviceoveropencl
