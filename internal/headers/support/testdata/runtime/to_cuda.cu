// Calls as they are after translation to CUDA.
#include "cuda11_calls.h"
#include "runtime.h"

int calls(void *memory, cudaStream_t stream, cudaGraph_t graph, cudaGraphExec_t exec, cudaGraphNode_t *nodes, cudaDeviceProp &device) {
  size_t count = 1;
  CUcontext context;
  cudaGraphExecUpdateResult result;
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t *captured;
  cudaMemAdvise(memory, 8, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId);
  cudaMemPrefetchAsync(memory, 8, 0);
  cudaMemPrefetchAsync(memory, 8, 0, stream);
  cuCtxCreate(&context, 0, 0);
  cudaGraphExecUpdate(exec, graph, nodes, &result);
  cudaGraphAddDependencies(graph, nodes, nodes + 1, 1);
  cudaGraphRemoveDependencies(graph, nodes, nodes + 1, 1);
  cudaGraphGetEdges(graph, nodes, nodes, &count);
  cudaGraphNodeGetDependencies(*nodes, nodes, &count);
  cudaGraphNodeGetDependentNodes(*nodes, nodes, &count);
  cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &captured, &count);
  cudaStreamUpdateCaptureDependencies(stream, nodes, 1, 0);
  kernport::memcpy_with_stream(memory, &count, 8, cudaMemcpyHostToDevice, stream);
  return kernport::clockRate(device);
}
