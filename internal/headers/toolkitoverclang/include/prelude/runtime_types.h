// The runtime's handles and structs that have one shape for both vendors.
// The includer defines __KP(name), which adds its prefix, and __KP_PICK(cuda, hip).
#ifndef __KP_RUNTIME_TYPES_H
#define __KP_RUNTIME_TYPES_H

typedef struct __KP_PICK(CUstream_st, ihipStream_t)* __KP(Stream_t);
typedef struct __KP_PICK(CUevent_st, ihipEvent_t)* __KP(Event_t);
typedef struct __KP_PICK(CUgraph_st, ihipGraph)* __KP(Graph_t);
typedef struct __KP_PICK(CUgraphExec_st, hipGraphExec)* __KP(GraphExec_t);
typedef struct __KP_PICK(CUgraphNode_st, hipGraphNode)* __KP(GraphNode_t);
typedef struct __KP_PICK(CUmemPoolHandle_st, ihipMemPoolHandle_t)* __KP(MemPool_t);
typedef struct __KP(Array)* __KP(Array_t);

typedef void (*__KP(HostFn_t))(void* data);
typedef void (*__KP(StreamCallback_t))(__KP(Stream_t) stream, __KP(Error_t) status, void* data);

typedef struct __KP(Extent) {
  size_t width, height, depth;
} __KP(Extent);

typedef struct __KP(Pos) {
  size_t x, y, z;
} __KP(Pos);

typedef struct __KP(PitchedPtr) {
  void* ptr;
  size_t pitch, xsize, ysize;
} __KP(PitchedPtr);

typedef struct __KP(Memcpy3DParms) {
  __KP(Array_t) srcArray;
  __KP(Pos) srcPos;
  __KP(PitchedPtr) srcPtr;
  __KP(Array_t) dstArray;
  __KP(Pos) dstPos;
  __KP(PitchedPtr) dstPtr;
  __KP(Extent) extent;
  __KP(MemcpyKind) kind;
} __KP(Memcpy3DParms);

static __inline__ __KP(Extent) __KP_PICK(make_cudaExtent, make_hipExtent)(size_t width, size_t height, size_t depth) {
  __KP(Extent) extent = {width, height, depth};
  return extent;
}

static __inline__ __KP(Pos) __KP_PICK(make_cudaPos, make_hipPos)(size_t x, size_t y, size_t z) {
  __KP(Pos) position = {x, y, z};
  return position;
}

static __inline__ __KP(PitchedPtr)
    __KP_PICK(make_cudaPitchedPtr, make_hipPitchedPtr)(void* pointer, size_t pitch, size_t width, size_t height) {
  __KP(PitchedPtr) pitched = {pointer, pitch, width, height};
  return pitched;
}

#endif
