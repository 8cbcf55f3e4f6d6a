// Comes before headers that are shared with CUDA and HIP. It hides the vendors' macros, whatever the
// program has defined, so that the includer can define those whose branches OpenCL should take.
#pragma push_macro("__HIP__")
#undef __HIP__
#pragma push_macro("__HIP_DEVICE_COMPILE__")
#undef __HIP_DEVICE_COMPILE__
#pragma push_macro("__CUDA__")
#undef __CUDA__
#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#pragma push_macro("__CUDA_ARCH__")
#undef __CUDA_ARCH__
