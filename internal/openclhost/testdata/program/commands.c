#include "check.h"

cl_mem counting(int count) {
  int values[1024];
  for (int i = 0; i < count; i++) values[i] = i;
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(int), values, &status);
}

int int_at(cl_mem buffer, int index) {
  int value = -1;
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value, 0, NULL, NULL));
  return value;
}

static void CL_CALLBACK count_destruction(cl_mem memory, void *count) { ++*(int *)count; }

void test_buffers(void) {
  const cl_buffer_region second = {1024, 1024}, crooked = {4, 4}, beyond = {1024, 4096};
  const size_t origin[] = {4, 1, 1}, zero[3] = {0}, region[] = {8, 2, 2};
  const int pattern[] = {-1, -2};
  static int own[8], destroyed;
  int *mapped;
  cl_mem x = counting(1024), y = counting(1024), part = clCreateSubBuffer(x, 0, CL_BUFFER_CREATE_TYPE_REGION, &second, &status);
  MAKES(clCreateBuffer(context, 0, 0, NULL, &status), CL_INVALID_BUFFER_SIZE);
  MAKES(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, NULL, &status), CL_INVALID_HOST_PTR);
  MAKES(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, &status), CL_INVALID_VALUE);
  MAKES(clCreateBuffer(NULL, 0, 4, NULL, &status), CL_INVALID_CONTEXT);
  MAKES(clCreateSubBuffer(x, 0, CL_BUFFER_CREATE_TYPE_REGION, &crooked, &status), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  MAKES(clCreateSubBuffer(x, 0, CL_BUFFER_CREATE_TYPE_REGION, &beyond, &status), CL_INVALID_VALUE);
  SAME(clEnqueueReadBuffer(queue, x, CL_TRUE, 4090, 8, own, 0, NULL, NULL), CL_INVALID_VALUE);
  SAME(clEnqueueReadBuffer(queue, x, CL_TRUE, 0, 4, own, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
  SAME(clEnqueueReadBuffer(queue, clCreateBuffer(context, CL_MEM_HOST_NO_ACCESS, 4, NULL, NULL), CL_TRUE, 0, 4, own, 0, NULL, NULL), CL_INVALID_OPERATION);
  SAME(clEnqueueCopyBuffer(queue, x, x, 0, 4, 8, 0, NULL, NULL), CL_MEM_COPY_OVERLAP);
  SAME(int_at(part, 1), 257);

  OK(clEnqueueFillBuffer(queue, part, pattern, sizeof pattern, 8, 24, 0, NULL, NULL));
  SAME(int_at(x, 263), -2);
  SAME(int_at(x, 264), 264);
  OK(clEnqueueCopyBuffer(queue, x, y, 400, 0, 8, 0, NULL, NULL));
  SAME(int_at(y, 1), 101);
  OK(clEnqueueReadBufferRect(queue, x, CL_TRUE, origin, zero, region, 16, 64, 0, 0, own, 0, NULL, NULL));
  SAME(own[0] * 10000 + own[3] * 100 + own[7], 212642);
  OK(clEnqueueCopyBufferRect(queue, x, y, origin, zero, region, 16, 64, 32, 128, 0, NULL, NULL));
  SAME(int_at(y, 41), 42);

  mapped = clEnqueueMapBuffer(queue, y, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 2000, 8, 0, NULL, NULL, &status);
  mapped[1] += mapped[0];
  SAME(clEnqueueUnmapMemObject(queue, y, own, 0, NULL, NULL), CL_INVALID_VALUE);
  OK(clEnqueueUnmapMemObject(queue, y, mapped, 0, NULL, NULL));
  SAME(int_at(y, 501), 1001);

  y = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof own, own, &status);
  OK(clEnqueueCopyBuffer(queue, x, y, 36, 4, 4, 0, NULL, NULL));
  mapped = clEnqueueMapBuffer(queue, y, CL_TRUE, CL_MAP_READ, 4, 4, 0, NULL, NULL, &status);
  SAME(mapped - own, 1);
  SAME(own[1], 9);

  x = clCreateBuffer(context, 0, 4096, NULL, &status);
  part = clCreateSubBuffer(x, 0, CL_BUFFER_CREATE_TYPE_REGION, &second, &status);
  OK(clSetMemObjectDestructorCallback(x, count_destruction, &destroyed));
  OK(clReleaseMemObject(x));
  SAME(destroyed, 0);
  OK(clReleaseMemObject(part));
#ifdef KERNPORT_HOST_CL_H /* others may put it off */
  SAME(destroyed, 1);
#endif
}

void test_images(void) {
  const cl_image_format ints = {CL_R, CL_SIGNED_INT32}, halves = {CL_RGBA, CL_HALF_FLOAT}, bytes = {CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc cube = {CL_MEM_OBJECT_IMAGE3D, 4, 4, 4}, flat = {CL_MEM_OBJECT_IMAGE2D, 2, 2};
  const size_t zero[3] = {0}, all[] = {4, 4, 4}, inner[] = {1, 2, 3}, square[] = {2, 2, 1};
  const float colour[] = {1, 0.25f, -2, 0.1f}, plain[] = {1, 0.2f, -2, 0};
  unsigned short half[16];
  unsigned char byte[16];
  size_t row, slice;
  char *mapped;
  cl_mem x = counting(64), image = clCreateImage(context, 0, &ints, &cube, NULL, &status), other = clCreateImage(context, 0, &halves, &flat, NULL, &status);
  OK(clEnqueueCopyBufferToImage(queue, x, image, 0, zero, all, 0, NULL, NULL));
  SAME(clEnqueueCopyImageToBuffer(queue, image, x, inner, all, 0, 0, NULL, NULL), CL_INVALID_VALUE);
  SAME(clEnqueueCopyImage(queue, image, other, zero, zero, square, 0, NULL, NULL), CL_IMAGE_FORMAT_MISMATCH);
  OK(clEnqueueCopyImageToBuffer(queue, image, x, inner, square, 4, 0, NULL, NULL));
  SAME(int_at(x, 4), 62);
  mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, inner, square, &row, &slice, 0, NULL, NULL, &status);
  SAME(*(int *)(mapped + row), 61);

  OK(clEnqueueFillImage(queue, other, colour, zero, square, 0, NULL, NULL));
  OK(clEnqueueReadImage(queue, other, CL_TRUE, zero, square, 0, 0, half, 0, NULL, NULL));
  SAME(memcmp(half + 12, (unsigned short[]){0x3c00, 0x3400, 0xc000, 0x2e66}, 8), 0);
  other = clCreateImage(context, 0, &bytes, &flat, NULL, &status);
  OK(clEnqueueFillImage(queue, other, plain, zero, square, 0, NULL, NULL));
  OK(clEnqueueReadImage(queue, other, CL_TRUE, zero, square, 0, 0, byte, 0, NULL, NULL));
  SAME(memcmp(byte + 12, (unsigned char[]){255, 51, 0}, 3), 0);
}

static cl_int status_of(cl_event event) {
  cl_int now;
  OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof now, &now, NULL));
  return now;
}

static void CL_CALLBACK open_gate(cl_event event, cl_int reached, void *gate) { OK(clSetUserEventStatus(gate, reached)); }

void test_events(void) {
  cl_command_queue second = clCreateCommandQueue(context, device, 0, &status);
  cl_event gate = clCreateUserEvent(context, &status), called = clCreateUserEvent(context, &status), written, read;
  cl_mem x = counting(4);
  cl_ulong times[4];
  int value = 1, seen = 0;
  OK(clEnqueueWriteBuffer(queue, x, CL_FALSE, 0, 4, &value, 1, &gate, &written));
  OK(clEnqueueReadBuffer(second, x, CL_FALSE, 0, 4, &seen, 1, &written, &read));
  OK(clSetEventCallback(read, CL_COMPLETE, open_gate, called));
  SAME(status_of(read) > CL_RUNNING, 1);
  SAME(clGetEventProfilingInfo(written, CL_PROFILING_COMMAND_END, 8, times, NULL), CL_PROFILING_INFO_NOT_AVAILABLE);
  value = 42;
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  SAME(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  OK(clWaitForEvents(1, &called));
  OK(clFinish(queue));
  SAME(seen, 42);
  SAME(status_of(written), CL_COMPLETE);
  for (int i = 0; i < 4; i++) OK(clGetEventProfilingInfo(written, CL_PROFILING_COMMAND_QUEUED + i, 8, times + i, NULL));
  SAME(0 < times[0] && times[0] <= times[1] && times[1] <= times[2] && times[2] <= times[3], 1);
  SAME(clGetEventProfilingInfo(read, CL_PROFILING_COMMAND_END, 8, times, NULL), CL_PROFILING_INFO_NOT_AVAILABLE);

  gate = clCreateUserEvent(context, &status);
  OK(clEnqueueWriteBuffer(second, x, CL_FALSE, 4, 4, &value, 1, &gate, &written));
  OK(clSetUserEventStatus(gate, -1));
  SAME(clWaitForEvents(1, &written), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  SAME(int_at(x, 1), 1);
}
