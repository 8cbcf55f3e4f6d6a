// The integer types of <stdint.h> and <stddef.h>, and the limits that OpenCL does not define.
#ifndef KERNPORT_CLCPP_INTEGERS_H
#define KERNPORT_CLCPP_INTEGERS_H

#define KERNPORT_INTEGERS(bits, Signed, Unsigned, Fast)                  \
  typedef Signed int##bits##_t, int_least##bits##_t, __int##bits##_t;    \
  typedef Unsigned uint##bits##_t, uint_least##bits##_t, u_int##bits##_t, __uint##bits##_t; \
  typedef signed Fast int_fast##bits##_t;                                \
  typedef unsigned Fast uint_fast##bits##_t;                             \
  namespace std {                                                        \
  using ::int##bits##_t, ::int_least##bits##_t, ::int_fast##bits##_t;    \
  using ::uint##bits##_t, ::uint_least##bits##_t, ::uint_fast##bits##_t; \
  }
KERNPORT_INTEGERS(8, signed char, unsigned char, char)
KERNPORT_INTEGERS(16, short, unsigned short, long)
KERNPORT_INTEGERS(32, int, unsigned, long)
KERNPORT_INTEGERS(64, long, unsigned long, long)
#undef KERNPORT_INTEGERS

typedef long intmax_t, ssize_t;
typedef unsigned long uintmax_t, u_long;
typedef unsigned u_int;
typedef unsigned short u_short;
typedef unsigned char u_char;

namespace std {
using ::intmax_t, ::intptr_t, ::ptrdiff_t, ::size_t, ::uintmax_t, ::uintptr_t;
typedef decltype(nullptr) nullptr_t;
enum class byte : unsigned char {};
}  // namespace std

// OpenCL's NULL is nullptr, which does not convert to an integer.
#undef NULL
#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)

#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT8_C(x) x
#define UINT8_C(x) x
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT16_C(x) x
#define UINT16_C(x) x
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT32_C(x) x
#define UINT32_C(x) x##U
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define INT64_C(x) x##L
#define UINT64_C(x) x##UL
#define LLONG_MIN LONG_MIN
#define LLONG_MAX LONG_MAX
#define INTMAX_MIN LONG_MIN
#define INTMAX_MAX LONG_MAX
#define INTPTR_MIN LONG_MIN
#define INTPTR_MAX LONG_MAX
#define PTRDIFF_MIN LONG_MIN
#define PTRDIFF_MAX LONG_MAX
#define ULLONG_MAX ULONG_MAX
#define UINTMAX_MAX ULONG_MAX
#define UINTPTR_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define RAND_MAX INT_MAX
#define FLT_TRUE_MIN __FLT_DENORM_MIN__
#define DBL_TRUE_MIN __DBL_DENORM_MIN__

#endif
