// HIP's <=, >= and != on halves, which negate the opposite comparison, for a template that has other types too.
// as_in_hip(a) <= b is !(a > b) for halves and pairs of them, and a <= b for anything else.
#ifndef KERNPORT_HIP_COMPARISONS_H
#define KERNPORT_HIP_COMPARISONS_H

#if defined(__HIP__) || defined(__CUDACC__)
#define KERNPORT_COMPARES __host__ __device__
#else
#define KERNPORT_COMPARES
#endif

struct __half;
struct __half2;

namespace kernport {

template <class Half> struct negating {
  const Half &a;
  KERNPORT_COMPARES bool operator<=(const Half &b) const { return !(a > b); }
  KERNPORT_COMPARES bool operator>=(const Half &b) const { return !(a < b); }
  KERNPORT_COMPARES bool operator!=(const Half &b) const { return !(a == b); }
};

template <class T> KERNPORT_COMPARES constexpr const T &as_in_hip(const T &a) { return a; }
KERNPORT_COMPARES inline negating<__half> as_in_hip(const __half &a) { return {a}; }
KERNPORT_COMPARES inline negating<__half2> as_in_hip(const __half2 &a) { return {a}; }

}  // namespace kernport

#undef KERNPORT_COMPARES

#endif
