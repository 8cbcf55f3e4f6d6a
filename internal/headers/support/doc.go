// Package support holds the C++ headers that translated code includes, and the
// tables that say which name needs which.
//
//	between-cuda-and-hip            what one of the two has and the other lacks, for both hipcc and nvcc
//	vectors-between-cuda-and-hip    the same for vector types, dim3 and complex numbers
//	libraries-between-cuda-and-hip  the same for BLAS, CUB, Thrust, libcu++ and NVTX
//	tensor-cores                    nvcuda::wmma and PTX's matrix instructions, for HIP and OpenCL
//	asynchronous-copies             CUDA's asynchronous copies, barriers and pipelines, for HIP and OpenCL
//	cuda-over-opencl-c              CUDA's and HIP's device functions, in OpenCL C
//	opencl-c-over-cuda              OpenCL C's types and built-ins, for both hipcc and nvcc
//
// Whatever its folder, NAME.h is written to the output as kernport/NAME.h.
// shims/NAME.tsv lists the names that it provides:
//
//	target    the dialect translated to
//	name      the identifier in the source
//	spelling  what replaces it, or = if the header declares that very name
//	until     the first release of the target that does not need it
//	caveat    a sentence for the user, if the meaning is not wholly kept
package support
