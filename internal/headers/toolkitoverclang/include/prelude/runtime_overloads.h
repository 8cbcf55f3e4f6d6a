// The runtime's C++ forms, which take typed pointers, variables and kernels.
#ifndef __KP_RUNTIME_OVERLOADS_H
#define __KP_RUNTIME_OVERLOADS_H

#ifdef __cplusplus

#define __KP_TYPED template <class Value> static inline __KP(Error_t)
#define __KP_SHADOW(symbol) ((const void*)__builtin_addressof(symbol))

__KP_TYPED __KP(Malloc)(Value** pointer, size_t size) { return __KP(Malloc)((void**)pointer, size); }
__KP_TYPED __KP(MallocPitch)(Value** pointer, size_t* pitch, size_t width, size_t height) {
  return __KP(MallocPitch)((void**)pointer, pitch, width, height);
}
__KP_TYPED __KP(MallocManaged)(Value** pointer, size_t size, unsigned flags = __KP(MemAttachGlobal)) {
  return __KP(MallocManaged)((void**)pointer, size, flags);
}
__KP_TYPED __KP(MallocAsync)(Value** pointer, size_t size, __KP(Stream_t) stream) {
  return __KP(MallocAsync)((void**)pointer, size, stream);
}
__KP_TYPED __KP(MallocAsync)(Value** pointer, size_t size, __KP(MemPool_t) pool, __KP(Stream_t) stream) {
  return __KP(MallocFromPoolAsync)((void**)pointer, size, pool, stream);
}
__KP_TYPED __KP(MallocFromPoolAsync)(Value** pointer, size_t size, __KP(MemPool_t) pool, __KP(Stream_t) stream) {
  return __KP(MallocFromPoolAsync)((void**)pointer, size, pool, stream);
}
__KP_TYPED __KP(MallocHost)(Value** pointer, size_t size, unsigned flags = 0) {
  return __KP(HostAlloc)((void**)pointer, size, flags);
}
__KP_TYPED __KP(HostAlloc)(Value** pointer, size_t size, unsigned flags) {
  return __KP(HostAlloc)((void**)pointer, size, flags);
}
__KP_TYPED __KP(HostGetDevicePointer)(Value** device, void* host, unsigned flags) {
  return __KP(HostGetDevicePointer)((void**)device, host, flags);
}

__KP_TYPED __KP(GetSymbolAddress)(void** pointer, const Value& symbol) {
  return __KP(GetSymbolAddress)(pointer, __KP_SHADOW(symbol));
}
__KP_TYPED __KP(GetSymbolSize)(size_t* size, const Value& symbol) { return __KP(GetSymbolSize)(size, __KP_SHADOW(symbol)); }
__KP_TYPED __KP(MemcpyToSymbol)(const Value& symbol, const void* from, __KP_TO_SYMBOL) {
  return __KP(MemcpyToSymbol)(__KP_SHADOW(symbol), from, size, offset, kind);
}
__KP_TYPED __KP(MemcpyFromSymbol)(void* to, const Value& symbol, __KP_FROM_SYMBOL) {
  return __KP(MemcpyFromSymbol)(to, __KP_SHADOW(symbol), size, offset, kind);
}

// HIP 5.2 has no defaults for these two, and translated code adds overloads that supply them.
#define __KP_CUDA_OR(value) __KP_PICK(= value, )
__KP_TYPED __KP(MemcpyToSymbolAsync)(const Value& symbol, const void* from, size_t size, size_t offset __KP_CUDA_OR(0),
                                     __KP_KIND __KP_CUDA_OR(cudaMemcpyHostToDevice), __KP_STREAM) {
  return __KP(MemcpyToSymbolAsync)(__KP_SHADOW(symbol), from, size, offset, kind, stream);
}
__KP_TYPED __KP(MemcpyFromSymbolAsync)(void* to, const Value& symbol, size_t size, size_t offset __KP_CUDA_OR(0),
                                       __KP_KIND __KP_CUDA_OR(cudaMemcpyDeviceToHost), __KP_STREAM) {
  return __KP(MemcpyFromSymbolAsync)(to, __KP_SHADOW(symbol), size, offset, kind, stream);
}

__KP_TYPED __KP(LaunchKernel)(Value* kernel, __KP_LAUNCH) {
  return __KP(LaunchKernel)((const void*)kernel, grid, block, arguments, shared, stream);
}
__KP_TYPED __KP(LaunchCooperativeKernel)(Value* kernel, __KP_LAUNCH) {
  return __KP(LaunchCooperativeKernel)((const void*)kernel, grid, block, arguments, (__KP_PICK(size_t, unsigned))shared, stream);
}
__KP_TYPED __KP(FuncGetAttributes)(__KP(FuncAttributes)* attributes, Value* kernel) {
  return __KP(FuncGetAttributes)(attributes, (const void*)kernel);
}
__KP_TYPED __KP(FuncSetAttribute)(Value* kernel, __KP(FuncAttribute) attribute, int value) {
  return __KP(FuncSetAttribute)((const void*)kernel, attribute, value);
}
__KP_TYPED __KP(FuncSetCacheConfig)(Value* kernel, __KP_CACHE config) {
  return __KP(FuncSetCacheConfig)((const void*)kernel, config);
}
__KP_TYPED __KP(FuncSetSharedMemConfig)(Value* kernel, __KP(SharedMemConfig) config) {
  return __KP(FuncSetSharedMemConfig)((const void*)kernel, config);
}
__KP_TYPED __KP(OccupancyMaxActiveBlocksPerMultiprocessor)(int* blocks, Value* kernel, int threads, size_t shared) {
  return __KP(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks, (const void*)kernel, threads, shared);
}

#endif

#endif
