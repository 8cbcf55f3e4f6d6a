// A device shadow's name in code that runs on both sides: the variable on the host, its twin on the device.
#ifndef KERNPORT_SHADOW_H
#define KERNPORT_SHADOW_H

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define KERNPORT_SHADOW(variable, twin) (*reinterpret_cast<decltype(&variable)>(twin))
#else
#define KERNPORT_SHADOW(variable, twin) variable
#endif

#endif
