// Calls as they are after translation to HIP.
#include "cuda13_calls.h"
#include "runtime.h"

#define CHECK(call) failed |= (call) != hipSuccess

bool calls(void *memory, hipStream_t stream, hipEvent_t event, hipGraph_t graph, hipGraphExec_t exec, hipGraphNode_t *nodes) {
  bool failed = false;
  size_t count = 1;
  hipCtx_t context;
  const hipMemLocation host = {kernport::host_location(), 0};
  CHECK(hipMemAdvise(memory, 8, hipMemAdviseSetPreferredLocation, host));
  CHECK(hipMemPrefetchAsync(memory, 8, host, 0));
  CHECK(hipMemPrefetchAsync(memory, 8, 0, 0));
  CHECK(hipCtxCreate(&context, NULL, 0, 0));
  CHECK(hipGraphUpload(exec, hipStreamLegacy));
  CHECK(hipHostRegister(memory, 8, hipHostRegisterReadOnly));
  CHECK(hipEventRecordWithFlags(event, stream, hipEventRecordDefault));
  CHECK(hipStreamWaitEvent(stream, event, hipEventWaitDefault));
  CHECK(hipFuncSetAttribute(memory, hipFuncAttributePreferredSharedMemoryCarveout, kernport_carveout_max_shared));
  CHECK(kernport::launch_host_func(stream, [](void *) {}, memory));
  return failed;
}

int main() {
  const char *name = nullptr, *text = nullptr;
  const hipMemLocation host = {kernport::host_location(), 0}, second = {hipMemLocationTypeDevice, 1};
  return hipDrvGetErrorName(hipErrorInvalidValue, &name) || hipDrvGetErrorString(hipErrorInvalidValue, &text) || !name || !text ||
         kernport::device_at(host) != hipCpuDeviceId || kernport::device_at(second) != 1;
}
