// Package deviceoveropencl is the device library with which CUDA and HIP device code
// builds as C++ for OpenCL, under the vendors' own names.
//
// include/PATH is written to the output as kernport/PATH. That includes cl_warps.h,
// the warp functions for OpenCL C: ask for it with Files("cl_warps.h").
//
// Two kinds of header are not written twice, but adapted from those for CUDA and HIP.
// Files brings the prelude's, as clcpp/prelude/PATH. Go does not let this package import
// the rules' support headers (PTX, SIMD, directed rounding), so their owner calls Borrow.
//
// names.tsv says which header defines each name. `go test -tags toolchain -update` makes it from the headers.
package deviceoveropencl
