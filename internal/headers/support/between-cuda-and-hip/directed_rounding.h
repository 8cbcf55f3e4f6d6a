// CUDA's arithmetic that rounds toward zero, up or down. Each operation is done to nearest, and
// then moved by one step if the exact sign of its error says so.
#ifndef KERNPORT_DIRECTED_ROUNDING_H
#define KERNPORT_DIRECTED_ROUNDING_H

#include "rounding.h"

namespace kernport {
namespace fp {

// Returns a + b rounded, and leaves in b exactly what that lost.
template <class T> KERNPORT_FP T split_sum(T a, typename std::remove_cv<T>::type &b) {
  const T large = fabs(a) < fabs(b) ? b : a, small = fabs(a) < fabs(b) ? a : b, sum = add(a, b);
  b = add(small, add(large, -sum));
  return sum;
}

template <class T> KERNPORT_FP T add(T a, T b, direction d) {
  // An exact zero is negative only when rounding down, so that is rounding up in a mirror.
  const T mirror = d == rd ? -1 : 1;
  T lost = mirror * b, sum = split_sum(mirror * a, lost);
  if (is_finite(a) && is_finite(b)) sum = redirect(sum, is_finite(sum) ? lost : -sum, d == rd ? ru : d);
  return mirror * sum;
}

// The errors below are found on operands scaled to near 1, where they cannot underflow.

template <class T> KERNPORT_FP T multiply(T a, T b, direction d) {
  const T product = multiply(a, b);
  if (!is_finite(a) || !is_finite(b)) return product;
  int ea, eb;
  a = frexp(a, &ea), b = frexp(b, &eb);
  return redirect(product, fma(a, b, -ldexp(product, -ea - eb)), d);
}

template <class T> KERNPORT_FP T divide(T a, T b, T nearest, direction d) {
  if (!is_finite(a) || !is_finite(b) || b == 0) return nearest;
  int ea, eb;
  a = frexp(a, &ea), b = frexp(b, &eb);
  const T rest = fma(-ldexp(nearest, eb - ea), b, a);
  return redirect(nearest, b < 0 ? -rest : rest, d);
}
KERNPORT_FP float divide(float a, float b, direction d) { return divide(a, b, float(divide<quotient>(a, b)), d); }
KERNPORT_FP double divide(double a, double b, direction d) { return divide(a, b, divide(a, b), d); }

template <class T> KERNPORT_FP T root(T a, T nearest, direction d) {
  if (!is_finite(nearest)) return nearest;
  int e;
  const T scaled = frexp(nearest, &e);
  return redirect(nearest, fma(-scaled, scaled, ldexp(a, -2 * e)), d);
}
KERNPORT_FP float root(float a, direction d) { return root(a, float(root<quotient>(a)), d); }
KERNPORT_FP double root(double a, direction d) { return root(a, root(a), d); }

// A number with the sign of a * b + c - nearest, for finite operands.
template <class T> KERNPORT_FP T fused_error(T a, T b, T c, T nearest) {
  if (!is_finite(nearest)) return -nearest;
  if (a == 0 || b == 0) return 0;
  int ea, eb, ec;
  a = frexp(a, &ea), b = frexp(b, &eb), c = frexp(c, &ec);
  // Beyond this gap, only the sign of the smaller of a * b and c matters.
  const int gap = ec - ea - eb, far = sizeof(T) == 4 ? 52 : 110;
  if (c != 0 && gap > far) return a * b;
  const T high = multiply(a, b);
  T terms[] = {fma(a, b, -high), high, ldexp(c, gap < -far ? -far : gap), -ldexp(nearest, -ea - eb)};
  // This leaves terms of the same sum that do not overlap, the largest last.
  for (int next = 2; next < 4; next++)
    for (int i = 0; i < next; i++) terms[next] = split_sum(terms[next], terms[i]);
  return terms[3] != 0 ? terms[3] : terms[2] != 0 ? terms[2] : terms[1] != 0 ? terms[1] : terms[0];
}

template <class T> KERNPORT_FP T fused(T a, T b, T c, direction d) {
  if (d == rd) a = -a, c = -c;
  T result = opaque(T(fma(a, b, c)));
  if (is_finite(a) && is_finite(b) && is_finite(c)) result = redirect(result, fused_error(a, b, c, result), d == rd ? ru : d);
  return d == rd ? -result : result;
}

}  // namespace fp

#define KERNPORT_DIRECTED(T, prefix, fma_name, d)                                   \
  KERNPORT_FP_INTRINSIC(T, prefix##add_##d, (T a, T b), fp::add(a, b, fp::d))       \
  KERNPORT_FP_INTRINSIC(T, prefix##sub_##d, (T a, T b), fp::add(a, -b, fp::d))      \
  KERNPORT_FP_INTRINSIC(T, prefix##mul_##d, (T a, T b), fp::multiply(a, b, fp::d))  \
  KERNPORT_FP_INTRINSIC(T, prefix##div_##d, (T a, T b), fp::divide(a, b, fp::d))    \
  KERNPORT_FP_INTRINSIC(T, prefix##rcp_##d, (T a), fp::divide(T(1), a, fp::d))      \
  KERNPORT_FP_INTRINSIC(T, prefix##sqrt_##d, (T a), fp::root(a, fp::d))             \
  KERNPORT_FP_INTRINSIC(T, fma_name##_##d, (T a, T b, T c), fp::fused(a, b, c, fp::d))

KERNPORT_DIRECTED(float, f, fmaf, rz)
KERNPORT_DIRECTED(float, f, fmaf, ru)
KERNPORT_DIRECTED(float, f, fmaf, rd)
KERNPORT_DIRECTED(double, d, fma, rz)
KERNPORT_DIRECTED(double, d, fma, ru)
KERNPORT_DIRECTED(double, d, fma, rd)

#undef KERNPORT_DIRECTED

}  // namespace kernport

#endif
