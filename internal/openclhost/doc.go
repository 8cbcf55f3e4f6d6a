// Package openclhost translates whole OpenCL programs to CUDA and HIP.
//
// Host files keep their calls, and include the layer of package openclovercuda. Each source of kernels, a file or a
// string in host code, becomes a unit that holds one translation for each set of build options that the host may ask
// for. The flow files trace a source text through the host code, by interpreting that code over the values that its
// strings may have. The layer finds a translation by the hash of its source.
package openclhost
