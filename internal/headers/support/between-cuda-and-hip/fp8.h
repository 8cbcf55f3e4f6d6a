// Makes HIP's e4m3 and e5m2 work on gfx942, where its conversions to them are traps, since the hardware
// has only the FNUZ formats. HIP's header is read as for a GPU with no fp8, so that it converts in software.
#ifndef KERNPORT_FP8_H
#define KERNPORT_FP8_H

#if defined(__HIP__) && (defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__)) && __has_include(<hip/hip_fp8.h>)

// These must see the real GPU.
#include <hip/hip_runtime.h>
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#pragma push_macro("__gfx940__")
#pragma push_macro("__gfx941__")
#pragma push_macro("__gfx942__")
#undef __gfx940__
#undef __gfx941__
#undef __gfx942__
#include <hip/hip_fp8.h>
#pragma pop_macro("__gfx940__")
#pragma pop_macro("__gfx941__")
#pragma pop_macro("__gfx942__")

#if defined(HIP_FP8_TYPE_OCP) && !HIP_FP8_TYPE_OCP
#error "include kernport/fp8.h before hip/hip_fp8.h and hipBLASLt's headers, or conversions to e4m3 and e5m2 trap on this GPU"
#endif

#endif
#endif
