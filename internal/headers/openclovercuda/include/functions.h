/* The functions of the layer. Their parameters have no names, which a program's macros could take. */
#ifndef KERNPORT_HOST_FUNCTIONS_H
#define KERNPORT_HOST_FUNCTIONS_H

/* Under `kernport run`, Khronos's header has come first. */
#ifndef __OPENCL_CL_H
#include "constants.h"
#include "types.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Platforms, devices and contexts */
cl_int kernport_clGetPlatformIDs(cl_uint, cl_platform_id *, cl_uint *);
cl_int kernport_clGetPlatformInfo(cl_platform_id, cl_platform_info, size_t, void *, size_t *);
cl_int kernport_clGetDeviceIDs(cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *);
cl_int kernport_clGetDeviceInfo(cl_device_id, cl_device_info, size_t, void *, size_t *);
cl_int kernport_clRetainDevice(cl_device_id);
cl_int kernport_clReleaseDevice(cl_device_id);
void *kernport_clGetExtensionFunctionAddress(const char *);
void *kernport_clGetExtensionFunctionAddressForPlatform(cl_platform_id, const char *);
cl_context kernport_clCreateContext(const cl_context_properties *, cl_uint, const cl_device_id *, void (*)(const char *,
    const void *, size_t, void *), void *, cl_int *);
cl_context kernport_clCreateContextFromType(const cl_context_properties *, cl_device_type, void (*)(const char *, const void *,
    size_t, void *), void *, cl_int *);
cl_int kernport_clRetainContext(cl_context);
cl_int kernport_clReleaseContext(cl_context);
cl_int kernport_clGetContextInfo(cl_context, cl_context_info, size_t, void *, size_t *);
cl_int kernport_clSetContextDestructorCallback(cl_context, void (*)(cl_context, void *), void *);

/* Queues and events */
cl_command_queue kernport_clCreateCommandQueue(cl_context, cl_device_id, cl_command_queue_properties, cl_int *);
cl_command_queue kernport_clCreateCommandQueueWithProperties(cl_context, cl_device_id, const cl_queue_properties *, cl_int *);
cl_int kernport_clRetainCommandQueue(cl_command_queue);
cl_int kernport_clReleaseCommandQueue(cl_command_queue);
cl_int kernport_clGetCommandQueueInfo(cl_command_queue, cl_command_queue_info, size_t, void *, size_t *);
cl_int kernport_clFlush(cl_command_queue);
cl_int kernport_clFinish(cl_command_queue);
cl_int kernport_clEnqueueMarkerWithWaitList(cl_command_queue, cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueBarrierWithWaitList(cl_command_queue, cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueMarker(cl_command_queue, cl_event *);
cl_int kernport_clEnqueueBarrier(cl_command_queue);
cl_int kernport_clEnqueueWaitForEvents(cl_command_queue, cl_uint, const cl_event *);
cl_int kernport_clRetainEvent(cl_event);
cl_int kernport_clReleaseEvent(cl_event);
cl_int kernport_clWaitForEvents(cl_uint, const cl_event *);
cl_int kernport_clGetEventInfo(cl_event, cl_event_info, size_t, void *, size_t *);
cl_int kernport_clGetEventProfilingInfo(cl_event, cl_profiling_info, size_t, void *, size_t *);
cl_event kernport_clCreateUserEvent(cl_context, cl_int *);
cl_int kernport_clSetUserEventStatus(cl_event, cl_int);
cl_int kernport_clSetEventCallback(cl_event, cl_int, void (*)(cl_event, cl_int, void *), void *);

/* Buffers */
cl_mem kernport_clCreateBufferWithProperties(cl_context, const cl_mem_properties *, cl_mem_flags, size_t, void *, cl_int *);
cl_mem kernport_clCreateBuffer(cl_context, cl_mem_flags, size_t, void *, cl_int *);
cl_mem kernport_clCreateSubBuffer(cl_mem, cl_mem_flags, cl_buffer_create_type, const void *, cl_int *);
cl_int kernport_clRetainMemObject(cl_mem);
cl_int kernport_clReleaseMemObject(cl_mem);
cl_int kernport_clGetMemObjectInfo(cl_mem, cl_mem_info, size_t, void *, size_t *);
cl_int kernport_clSetMemObjectDestructorCallback(cl_mem, void (*)(cl_mem, void *), void *);
cl_int kernport_clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *, cl_uint, const cl_event *,
    cl_event *);
cl_int kernport_clEnqueueWriteBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *, cl_uint, const cl_event *,
    cl_event *);
cl_int kernport_clEnqueueReadBufferRect(cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, const size_t *, size_t,
    size_t, size_t, size_t, void *, cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueWriteBufferRect(cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, const size_t *,
    size_t, size_t, size_t, size_t, const void *, cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueCopyBuffer(cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint, const cl_event *,
    cl_event *);
cl_int kernport_clEnqueueCopyBufferRect(cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, const size_t *, size_t,
    size_t, size_t, size_t, cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueFillBuffer(cl_command_queue, cl_mem, const void *, size_t, size_t, size_t, cl_uint, const cl_event *,
    cl_event *);
void *kernport_clEnqueueMapBuffer(cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t, cl_uint, const cl_event *,
    cl_event *, cl_int *);
cl_int kernport_clEnqueueUnmapMemObject(cl_command_queue, cl_mem, void *, cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueMigrateMemObjects(cl_command_queue, cl_uint, const cl_mem *, cl_mem_migration_flags, cl_uint,
    const cl_event *, cl_event *);

/* Shared virtual memory */
void *kernport_clSVMAlloc(cl_context, cl_svm_mem_flags, size_t, cl_uint);
void kernport_clSVMFree(cl_context, void *);
cl_int kernport_clEnqueueSVMMap(cl_command_queue, cl_bool, cl_map_flags, void *, size_t, cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueSVMUnmap(cl_command_queue, void *, cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueSVMMemcpy(cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint, const cl_event *,
    cl_event *);
cl_int kernport_clEnqueueSVMMemFill(cl_command_queue, void *, const void *, size_t, size_t, cl_uint, const cl_event *,
    cl_event *);

/* Images and samplers */
cl_mem kernport_clCreateImageWithProperties(cl_context, const cl_mem_properties *, cl_mem_flags, const cl_image_format *,
    const cl_image_desc *, void *, cl_int *);
cl_mem kernport_clCreateImage(cl_context, cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *, cl_int *);
cl_mem kernport_clCreateImage2D(cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t, size_t, void *, cl_int *);
cl_mem kernport_clCreateImage3D(cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t, size_t, size_t, size_t, void *,
    cl_int *);
cl_int kernport_clGetSupportedImageFormats(cl_context, cl_mem_flags, cl_mem_object_type, cl_uint, cl_image_format *, cl_uint *);
cl_int kernport_clGetImageInfo(cl_mem, cl_image_info, size_t, void *, size_t *);
cl_int kernport_clEnqueueReadImage(cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t, void *,
    cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueWriteImage(cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t,
    const void *, cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueCopyImage(cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, const size_t *, cl_uint,
    const cl_event *, cl_event *);
cl_int kernport_clEnqueueCopyImageToBuffer(cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, size_t, cl_uint,
    const cl_event *, cl_event *);
cl_int kernport_clEnqueueCopyBufferToImage(cl_command_queue, cl_mem, cl_mem, size_t, const size_t *, const size_t *, cl_uint,
    const cl_event *, cl_event *);
cl_int kernport_clEnqueueFillImage(cl_command_queue, cl_mem, const void *, const size_t *, const size_t *, cl_uint,
    const cl_event *, cl_event *);
void *kernport_clEnqueueMapImage(cl_command_queue, cl_mem, cl_bool, cl_map_flags, const size_t *, const size_t *, size_t *,
    size_t *, cl_uint, const cl_event *, cl_event *, cl_int *);
cl_sampler kernport_clCreateSampler(cl_context, cl_bool, cl_addressing_mode, cl_filter_mode, cl_int *);
cl_sampler kernport_clCreateSamplerWithProperties(cl_context, const cl_sampler_properties *, cl_int *);
cl_int kernport_clRetainSampler(cl_sampler);
cl_int kernport_clReleaseSampler(cl_sampler);
cl_int kernport_clGetSamplerInfo(cl_sampler, cl_sampler_info, size_t, void *, size_t *);

/* Programs */
cl_program kernport_clCreateProgramWithSource(cl_context, cl_uint, const char **, const size_t *, cl_int *);
cl_program kernport_clCreateProgramWithBinary(cl_context, cl_uint, const cl_device_id *, const size_t *, const unsigned char **,
    cl_int *, cl_int *);
cl_int kernport_clRetainProgram(cl_program);
cl_int kernport_clReleaseProgram(cl_program);
cl_int kernport_clBuildProgram(cl_program, cl_uint, const cl_device_id *, const char *, void (*)(cl_program, void *), void *);
cl_int kernport_clCompileProgram(cl_program, cl_uint, const cl_device_id *, const char *, cl_uint, const cl_program *,
    const char **, void (*)(cl_program, void *), void *);
cl_program kernport_clLinkProgram(cl_context, cl_uint, const cl_device_id *, const char *, cl_uint, const cl_program *, void
    (*)(cl_program, void *), void *, cl_int *);
cl_int kernport_clUnloadCompiler(void);
cl_int kernport_clUnloadPlatformCompiler(cl_platform_id);
cl_int kernport_clGetProgramInfo(cl_program, cl_program_info, size_t, void *, size_t *);
cl_int kernport_clGetProgramBuildInfo(cl_program, cl_device_id, cl_program_build_info, size_t, void *, size_t *);

/* Kernels */
cl_kernel kernport_clCreateKernel(cl_program, const char *, cl_int *);
cl_int kernport_clCreateKernelsInProgram(cl_program, cl_uint, cl_kernel *, cl_uint *);
cl_kernel kernport_clCloneKernel(cl_kernel, cl_int *);
cl_int kernport_clRetainKernel(cl_kernel);
cl_int kernport_clReleaseKernel(cl_kernel);
cl_int kernport_clSetKernelArg(cl_kernel, cl_uint, size_t, const void *);
cl_int kernport_clSetKernelArgSVMPointer(cl_kernel, cl_uint, const void *);
cl_int kernport_clSetKernelExecInfo(cl_kernel, cl_kernel_exec_info, size_t, const void *);
cl_int kernport_clGetKernelInfo(cl_kernel, cl_kernel_info, size_t, void *, size_t *);
cl_int kernport_clGetKernelWorkGroupInfo(cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t, void *, size_t *);
cl_int kernport_clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, const size_t *,
    cl_uint, const cl_event *, cl_event *);
cl_int kernport_clEnqueueTask(cl_command_queue, cl_kernel, cl_uint, const cl_event *, cl_event *);

#ifdef __cplusplus
}
#endif

#endif
