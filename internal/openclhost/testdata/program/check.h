#ifndef CHECK_H
#define CHECK_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <stdio.h>
#include <string.h>

extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern cl_int status;
extern int failures;

#define SAME(got, want)                                                                           \
  do {                                                                                            \
    const double found = (double)(got);                                                           \
    if (found != (double)(want)) failures++, printf("%s:%d: %s is %g\n", __FILE__, __LINE__, #got, found); \
  } while (0)
#define OK(call) SAME(call, CL_SUCCESS)
#define MAKES(call, code) \
  do {                    \
    (void)(call);         \
    SAME(status, code);   \
  } while (0)

cl_mem counting(int count);
int int_at(cl_mem buffer, int index);
void test_buffers(void);
void test_images(void);
void test_events(void);

#endif
