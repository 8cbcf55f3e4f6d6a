// Package librariesovercuda holds kernport's own versions of the toolkit's header-only libraries, for
// programs translated to OpenCL: CUB's block and warp classes, cuRAND's device generators, 8-bit floats,
// nvcuda::wmma and libcu++'s function objects.
//
// They are plain CUDA. A unit's kernels are gathered with them and go through the same stages as the
// user's code, so they get their barriers and flags there, and become OpenCL C where the rest does.
// Host code includes the same files, without the code under KERNPORT_DEVICE_CODE, so layouts agree.
// HIP's versions are the same text with other names.
//
// Each folder of include is a library, and its all.h is what host code includes. Names are read from
// the text: a declaration starts its line, and an enumerator has a line to itself.
package librariesovercuda
