// Gives the program back the macros that begin.h hid.
#undef __HIP__
#pragma pop_macro("__HIP__")
#undef __HIP_DEVICE_COMPILE__
#pragma pop_macro("__HIP_DEVICE_COMPILE__")
#undef __CUDA__
#pragma pop_macro("__CUDA__")
#undef __CUDACC__
#pragma pop_macro("__CUDACC__")
#undef __CUDA_ARCH__
#pragma pop_macro("__CUDA_ARCH__")
