// <complex>. Operands are passed by value, which keeps address spaces out of deduction.
#ifndef KERNPORT_CLCPP_COMPLEX_H
#define KERNPORT_CLCPP_COMPLEX_H

#include "math.h"

namespace std {

template <class T> class complex {
  T re_, im_;

 public:
  typedef T value_type;
  constexpr complex(T re = T(), T im = T()) : re_(re), im_(im) {}
  template <class U, kernport::cl::when<(sizeof(U) < sizeof(T))> = 0> constexpr complex(complex<U> z) : re_(z.real()), im_(z.imag()) {}
  template <class U, kernport::cl::when<(sizeof(U) > sizeof(T))> = 0> constexpr explicit complex(complex<U> z) : re_(z.real()), im_(z.imag()) {}

  constexpr T real() const { return re_; }
  constexpr T imag() const { return im_; }
  constexpr void real(T re) { re_ = re; }
  constexpr void imag(T im) { im_ = im; }

#define KERNPORT_ASSIGN(op)                                                                             \
  constexpr __generic complex &operator op##=(T x) { return *this = *this op x; }                       \
  template <class U> constexpr __generic complex &operator op##=(complex<U> z) { return *this = *this op complex(z); }
  KERNPORT_ASSIGN(+)
  KERNPORT_ASSIGN(-)
  KERNPORT_ASSIGN(*)
  KERNPORT_ASSIGN(/)
#undef KERNPORT_ASSIGN
};

#define KERNPORT_COMPLEX template <class T> KERNPORT_INLINE constexpr complex<T>
KERNPORT_COMPLEX operator+(complex<T> z) { return z; }
KERNPORT_COMPLEX operator-(complex<T> z) { return {-z.real(), -z.imag()}; }
KERNPORT_COMPLEX operator+(complex<T> a, complex<T> b) { return {a.real() + b.real(), a.imag() + b.imag()}; }
KERNPORT_COMPLEX operator+(complex<T> z, T x) { return {z.real() + x, z.imag()}; }
KERNPORT_COMPLEX operator+(T x, complex<T> z) { return z + x; }
KERNPORT_COMPLEX operator-(complex<T> a, complex<T> b) { return a + -b; }
KERNPORT_COMPLEX operator-(complex<T> z, T x) { return z + -x; }
KERNPORT_COMPLEX operator-(T x, complex<T> z) { return -z + x; }
KERNPORT_COMPLEX operator*(complex<T> a, complex<T> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
KERNPORT_COMPLEX operator*(complex<T> z, T x) { return {z.real() * x, z.imag() * x}; }
KERNPORT_COMPLEX operator*(T x, complex<T> z) { return z * x; }
KERNPORT_COMPLEX conj(complex<T> z) { return {z.real(), -z.imag()}; }

template <class T> KERNPORT_INLINE constexpr T real(complex<T> z) { return z.real(); }
template <class T> KERNPORT_INLINE constexpr T imag(complex<T> z) { return z.imag(); }
template <class T> KERNPORT_INLINE constexpr T norm(complex<T> z) { return z.real() * z.real() + z.imag() * z.imag(); }
template <class T> KERNPORT_INLINE T abs(complex<T> z) { return hypot(z.real(), z.imag()); }
template <class T> KERNPORT_INLINE T arg(complex<T> z) { return atan2(z.imag(), z.real()); }

KERNPORT_COMPLEX operator/(complex<T> z, T x) { return {z.real() / x, z.imag() / x}; }
// The divisor is scaled to near 1, so that its square neither overflows nor vanishes.
KERNPORT_COMPLEX operator/(complex<T> a, complex<T> b) {
  const T size = fmax(fabs(b.real()), fabs(b.imag()));
  if (size == 0) return a / size;
  b = b / size;
  return a * std::conj(b) / std::norm(b) / size;
}
KERNPORT_COMPLEX operator/(T x, complex<T> z) { return complex<T>(x) / z; }

#define KERNPORT_EQUALITY(A, B)                                                                      \
  template <class T> KERNPORT_INLINE constexpr bool operator==(A a, B b) {                           \
    return complex<T>(a).real() == complex<T>(b).real() && complex<T>(a).imag() == complex<T>(b).imag(); \
  }                                                                                                  \
  template <class T> KERNPORT_INLINE constexpr bool operator!=(A a, B b) { return !(a == b); }
KERNPORT_EQUALITY(complex<T>, complex<T>)
KERNPORT_EQUALITY(complex<T>, T)
KERNPORT_EQUALITY(T, complex<T>)
#undef KERNPORT_EQUALITY

KERNPORT_COMPLEX polar(T size, T angle = T()) { return {size * cos(angle), size * sin(angle)}; }
KERNPORT_COMPLEX exp(complex<T> z) { return std::polar(exp(z.real()), z.imag()); }
KERNPORT_COMPLEX log(complex<T> z) { return {log(abs(z)), std::arg(z)}; }
KERNPORT_COMPLEX log10(complex<T> z) { return log(z) / T(M_LN10); }
KERNPORT_COMPLEX pow(complex<T> z, complex<T> power) { return z == T() ? complex<T>(power == T()) : exp(power * log(z)); }
KERNPORT_COMPLEX pow(complex<T> z, typename complex<T>::value_type power) { return std::polar(pow(abs(z), power), std::arg(z) * power); }
KERNPORT_COMPLEX pow(T x, complex<T> power) { return pow(complex<T>(x), power); }
KERNPORT_COMPLEX sqrt(complex<T> z) {
  const T large = sqrt(abs(z) / 2 + fabs(z.real()) / 2), small = large == 0 ? T() : fabs(z.imag()) / (2 * large);
  return {z.real() < 0 ? small : large, copysign(z.real() < 0 ? large : small, z.imag())};
}
KERNPORT_COMPLEX sinh(complex<T> z) { return {sinh(z.real()) * cos(z.imag()), cosh(z.real()) * sin(z.imag())}; }
KERNPORT_COMPLEX cosh(complex<T> z) { return {cosh(z.real()) * cos(z.imag()), sinh(z.real()) * sin(z.imag())}; }
KERNPORT_COMPLEX tanh(complex<T> z) { return fabs(z.real()) > 40 ? complex<T>(copysign(T(1), z.real())) : sinh(z) / cosh(z); }
KERNPORT_COMPLEX sin(complex<T> z) { return {sin(z.real()) * cosh(z.imag()), cos(z.real()) * sinh(z.imag())}; }
KERNPORT_COMPLEX cos(complex<T> z) { return cosh(complex<T>(-z.imag(), z.real())); }
KERNPORT_COMPLEX tan(complex<T> z) { return tanh(complex<T>(-z.imag(), z.real())) * complex<T>(0, -1); }
#undef KERNPORT_COMPLEX

}  // namespace std

#endif
