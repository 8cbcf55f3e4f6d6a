// What libcu++ takes from C++20 and C++23 for C++17, for the host and the device.
#ifndef KERNPORT_CUDA_STD_H
#define KERNPORT_CUDA_STD_H

#include <stddef.h>
#include <limits>
#include <type_traits>
#include <utility>

#if defined(__HIP__) || defined(__CUDACC__)
#define KERNPORT_ANYWHERE __attribute__((host)) __attribute__((device)) constexpr
#else
#define KERNPORT_ANYWHERE constexpr
#endif

namespace kernport {
namespace cuda_std {

#if __cplusplus >= 201703L

struct identity {
  using is_transparent = void;
  template <class T> KERNPORT_ANYWHERE T&& operator()(T&& value) const noexcept { return static_cast<T&&>(value); }
};

template <class T> struct type_identity { using type = T; };
template <class T> using type_identity_t = typename type_identity<T>::type;
template <class T> struct remove_cvref : std::remove_cv<std::remove_reference_t<T>> {};
template <class T> using remove_cvref_t = typename remove_cvref<T>::type;

template <class Enum> KERNPORT_ANYWHERE auto to_underlying(Enum value) noexcept { return static_cast<std::underlying_type_t<Enum>>(value); }
template <class = void> [[noreturn]] KERNPORT_ANYWHERE void unreachable() { __builtin_unreachable(); }
KERNPORT_ANYWHERE bool is_constant_evaluated() noexcept { return __builtin_is_constant_evaluated(); }
template <class Range> KERNPORT_ANYWHERE ptrdiff_t ssize(const Range& range) { return static_cast<ptrdiff_t>(range.size()); }
template <class T, ptrdiff_t N> KERNPORT_ANYWHERE ptrdiff_t ssize(const T (&)[N]) noexcept { return N; }

template <class T, class U = T> KERNPORT_ANYWHERE T exchange(T& object, U&& value) {
  T old = static_cast<T&&>(object);
  object = static_cast<U&&>(value);
  return old;
}
template <class T> KERNPORT_ANYWHERE void swap(T& a, T& b) {
  if constexpr (std::is_array_v<T>) {
    for (size_t i = 0; i < std::extent_v<T>; ++i) cuda_std::swap(a[i], b[i]);
  } else {
    b = cuda_std::exchange(a, static_cast<T&&>(b));
  }
}

template <class A, class B> KERNPORT_ANYWHERE bool cmp_less(A a, B b) noexcept {
  bool a_negative = a < A(), b_negative = b < B();
  return a_negative != b_negative ? a_negative : static_cast<unsigned long long>(a) < static_cast<unsigned long long>(b);
}
template <class A, class B> KERNPORT_ANYWHERE bool cmp_greater(A a, B b) noexcept { return cuda_std::cmp_less(b, a); }
template <class A, class B> KERNPORT_ANYWHERE bool cmp_less_equal(A a, B b) noexcept { return !cuda_std::cmp_less(b, a); }
template <class A, class B> KERNPORT_ANYWHERE bool cmp_greater_equal(A a, B b) noexcept { return !cuda_std::cmp_less(a, b); }
template <class A, class B> KERNPORT_ANYWHERE bool cmp_not_equal(A a, B b) noexcept { return cuda_std::cmp_less(a, b) || cuda_std::cmp_less(b, a); }
template <class A, class B> KERNPORT_ANYWHERE bool cmp_equal(A a, B b) noexcept { return !cuda_std::cmp_not_equal(a, b); }
template <class T, class A> KERNPORT_ANYWHERE bool in_range(A a) noexcept {
  constexpr T most = static_cast<T>(~0ull >> (64 - std::numeric_limits<T>::digits));
  return !cuda_std::cmp_less(a, static_cast<T>(~most)) && !cuda_std::cmp_less(most, a);
}

template <class To, class From> KERNPORT_ANYWHERE To bit_cast(const From& from) noexcept { return __builtin_bit_cast(To, from); }

template <class T> constexpr int bits_in() {
  static_assert(sizeof(T) <= 8, "an integer has at most 64 bits");
  return 8 * sizeof(T);
}
template <class T> inline constexpr int bits = bits_in<T>();

template <class T> KERNPORT_ANYWHERE int popcount(T x) noexcept { return __builtin_popcountll(x & ~0ull >> (64 - bits<T>)); }
template <class T> KERNPORT_ANYWHERE int countl_zero(T x) noexcept { return x == 0 ? bits<T> : __builtin_clzll(x) - (64 - bits<T>); }
template <class T> KERNPORT_ANYWHERE int countr_zero(T x) noexcept { return x == 0 ? bits<T> : __builtin_ctzll(x); }
template <class T> KERNPORT_ANYWHERE int countl_one(T x) noexcept { return cuda_std::countl_zero(static_cast<T>(~x)); }
template <class T> KERNPORT_ANYWHERE int countr_one(T x) noexcept { return cuda_std::countr_zero(static_cast<T>(~x)); }
template <class T> KERNPORT_ANYWHERE bool has_single_bit(T x) noexcept { return x != 0 && (x & (x - 1)) == 0; }
template <class T> KERNPORT_ANYWHERE int bit_width(T x) noexcept { return bits<T> - cuda_std::countl_zero(x); }
template <class T> KERNPORT_ANYWHERE T bit_floor(T x) noexcept { return x == 0 ? 0 : T(1) << (cuda_std::bit_width(x) - 1); }
template <class T> KERNPORT_ANYWHERE T bit_ceil(T x) noexcept { return x <= 1 ? 1 : T(1) << cuda_std::bit_width(static_cast<T>(x - 1)); }
template <class T> KERNPORT_ANYWHERE T rotl(T x, int by) noexcept {
  return static_cast<T>(x << (by & (bits<T> - 1)) | x >> (-by & (bits<T> - 1)));
}
template <class T> KERNPORT_ANYWHERE T rotr(T x, int by) noexcept { return cuda_std::rotl(x, -by); }
template <class T> KERNPORT_ANYWHERE T byteswap(T x) noexcept {
  unsigned long long swapped = 0;
  for (int shift = 0; shift < bits<T>; shift += 8) swapped = swapped << 8 | (static_cast<unsigned long long>(x) >> shift & 0xff);
  return static_cast<T>(swapped);
}

namespace numbers {
#define KERNPORT_NUMBER(name, value)                     \
  template <class T> inline constexpr T name##_v = value; \
  inline constexpr double name = value;
KERNPORT_NUMBER(e, 2.718281828459045235)
KERNPORT_NUMBER(log2e, 1.442695040888963407)
KERNPORT_NUMBER(log10e, 0.434294481903251828)
KERNPORT_NUMBER(pi, 3.141592653589793238)
KERNPORT_NUMBER(inv_pi, 0.318309886183790672)
KERNPORT_NUMBER(inv_sqrtpi, 0.564189583547756287)
KERNPORT_NUMBER(ln2, 0.693147180559945309)
KERNPORT_NUMBER(ln10, 2.302585092994045684)
KERNPORT_NUMBER(sqrt2, 1.414213562373095049)
KERNPORT_NUMBER(sqrt3, 1.732050807568877294)
KERNPORT_NUMBER(inv_sqrt3, 0.577350269189625765)
KERNPORT_NUMBER(egamma, 0.577215664901532861)
KERNPORT_NUMBER(phi, 1.618033988749894848)
#undef KERNPORT_NUMBER
}  // namespace numbers

inline constexpr size_t dynamic_extent = ~size_t(0);

template <class T, size_t Extent = dynamic_extent>
class span {
  template <class U> using if_element = std::enable_if_t<std::is_convertible_v<U (*)[], T (*)[]>>;

 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using iterator = T*;
  static constexpr size_t extent = Extent;

  span() = default;
  KERNPORT_ANYWHERE span(T* first, size_t count) : data_(first), size_(count) {}
  template <class U, class = if_element<U>> KERNPORT_ANYWHERE span(T* first, U* last) : span(first, static_cast<size_t>(last - first)) {}
  template <size_t N> KERNPORT_ANYWHERE span(type_identity_t<T> (&array)[N]) : span(array, N) {}
  template <class Range, class = if_element<std::remove_pointer_t<decltype(std::declval<Range&>().data())>>>
  constexpr span(Range&& range) : data_(range.data()), size_(range.size()) {}

  KERNPORT_ANYWHERE T* data() const noexcept { return data_; }
  KERNPORT_ANYWHERE size_t size() const noexcept { return Extent == dynamic_extent ? size_ : Extent; }
  KERNPORT_ANYWHERE size_t size_bytes() const noexcept { return size() * sizeof(T); }
  KERNPORT_ANYWHERE bool empty() const noexcept { return size() == 0; }
  KERNPORT_ANYWHERE T& operator[](size_t i) const { return data_[i]; }
  KERNPORT_ANYWHERE T& front() const { return data_[0]; }
  KERNPORT_ANYWHERE T& back() const { return data_[size() - 1]; }
  KERNPORT_ANYWHERE T* begin() const noexcept { return data_; }
  KERNPORT_ANYWHERE T* end() const noexcept { return data_ + size(); }

  KERNPORT_ANYWHERE span<T> first(size_t count) const { return {data_, count}; }
  KERNPORT_ANYWHERE span<T> last(size_t count) const { return {end() - count, count}; }
  KERNPORT_ANYWHERE span<T> subspan(size_t offset, size_t count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }
  template <size_t Count> KERNPORT_ANYWHERE span<T, Count> first() const { return {data_, Count}; }
  template <size_t Count> KERNPORT_ANYWHERE span<T, Count> last() const { return {end() - Count, Count}; }
  template <size_t Offset, size_t Count = dynamic_extent>
  KERNPORT_ANYWHERE span<T, Count != dynamic_extent || Extent == dynamic_extent ? Count : Extent - Offset> subspan() const {
    return {data_ + Offset, Count == dynamic_extent ? size() - Offset : Count};
  }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

template <class T, size_t N> span(T (&)[N]) -> span<T, N>;
template <class T, class End> span(T*, End) -> span<T>;
template <class Range> span(Range&& range) -> span<std::remove_pointer_t<decltype(range.data())>>;

#endif

}  // namespace cuda_std
}  // namespace kernport

#undef KERNPORT_ANYWHERE

#endif  // KERNPORT_CUDA_STD_H
