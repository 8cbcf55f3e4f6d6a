// CUDA's loads and stores with a cache operator.
#ifndef KERNPORT_CACHED_H
#define KERNPORT_CACHED_H

#include "access.h"

#if !defined(__CUDACC__)

#if defined(__HIP__)
#define KERNPORT_CACHED template <class T, class... None> __device__ inline
#else
#define KERNPORT_CACHED template <class T, class... None> inline
#endif

namespace kernport {
// Keeps an argument out of deduction, so that __stcg(&some_float, 0) converts.
template <class T> struct stored { typedef T type; };
}  // namespace kernport

// As templates, these lose to HIP's own overloads for half, and by the empty pack to a program's own templates.
// Programs rely on .cg to miss the first-level cache, as an access at device scope does.
KERNPORT_CACHED T (__ldca)(const T* p, None...) { return *p; }
KERNPORT_CACHED T (__ldcg)(const T* p, None...) { return kernport::load<kernport::access::device>(p); }
KERNPORT_CACHED T (__ldcs)(const T* p, None...) { return kernport::load<kernport::access::streaming>(p); }
KERNPORT_CACHED T (__ldlu)(const T* p, None...) { return kernport::load<kernport::access::streaming>(p); }
KERNPORT_CACHED T (__ldcv)(const T* p, None...) { return kernport::load<kernport::access::uncached>(p); }

KERNPORT_CACHED void (__stwb)(T* p, typename kernport::stored<T>::type x, None...) { *p = x; }
KERNPORT_CACHED void (__stcg)(T* p, typename kernport::stored<T>::type x, None...) { kernport::store<kernport::access::device>(p, x); }
KERNPORT_CACHED void (__stcs)(T* p, typename kernport::stored<T>::type x, None...) { kernport::store<kernport::access::streaming>(p, x); }
KERNPORT_CACHED void (__stwt)(T* p, typename kernport::stored<T>::type x, None...) { kernport::store<kernport::access::uncached>(p, x); }

#undef KERNPORT_CACHED
#endif
#endif
