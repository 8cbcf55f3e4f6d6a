// What device code uses of <utility>, <algorithm>, <functional> and <initializer_list>.
#ifndef KERNPORT_CLCPP_UTILITY_H
#define KERNPORT_CLCPP_UTILITY_H

#include "type_traits.h"

namespace std {

template <class T> KERNPORT_INLINE constexpr kernport::cl::as_seen<remove_reference_t<T> &&> move(T &&value) noexcept {
  return (kernport::cl::as_seen<remove_reference_t<T> &&>)value;
}
template <class T> KERNPORT_INLINE constexpr kernport::cl::as_seen<T &&> forward(__generic remove_reference_t<T> &value) noexcept {
  return (kernport::cl::as_seen<T &&>)value;
}

// The two may be in different address spaces, which deduction takes for different types.
template <class A, class B> KERNPORT_INLINE constexpr enable_if_t<is_same_v<A, B>> swap(A &a, B &b) {
  if constexpr (is_array_v<A>) {
    for (size_t i = 0; i < extent<A>::value; i++) swap(a[i], b[i]);
  } else {
    kernport::cl::plain<A> kept = std::move(a);
    a = std::move(b);
    b = std::move(kept);
  }
}
template <class T, class Value> KERNPORT_INLINE constexpr kernport::cl::plain<T> exchange(T &object, Value value) {
  kernport::cl::plain<T> old = std::move(object);
  object = std::move(value);
  return old;
}

template <class T> class initializer_list {
  // clang insists on a pointer to no address space, which only decay can make.
  __decay(const T[1]) first_ = nullptr;
  size_t size_ = 0;

 public:
  typedef T value_type;
  constexpr size_t size() const { return size_; }
  constexpr const T *begin() const { return first_; }
  constexpr const T *end() const { return first_ + size_; }
};

#define KERNPORT_FUNCTOR(name, Result, op)                                                             \
  template <class T = void> struct name {                                                              \
    KERNPORT_INLINE constexpr Result operator()(T a, T b) const { return a op b; }                     \
  };                                                                                                   \
  template <> struct name<void> {                                                                      \
    template <class A, class B> KERNPORT_INLINE constexpr auto operator()(A a, B b) const { return a op b; } \
  };
KERNPORT_FUNCTOR(plus, T, +)
KERNPORT_FUNCTOR(minus, T, -)
KERNPORT_FUNCTOR(multiplies, T, *)
KERNPORT_FUNCTOR(divides, T, /)
KERNPORT_FUNCTOR(bit_and, T, &)
KERNPORT_FUNCTOR(bit_or, T, |)
KERNPORT_FUNCTOR(bit_xor, T, ^)
KERNPORT_FUNCTOR(logical_and, bool, &&)
KERNPORT_FUNCTOR(logical_or, bool, ||)
KERNPORT_FUNCTOR(equal_to, bool, ==)
KERNPORT_FUNCTOR(not_equal_to, bool, !=)
KERNPORT_FUNCTOR(less, bool, <)
KERNPORT_FUNCTOR(less_equal, bool, <=)
KERNPORT_FUNCTOR(greater, bool, >)
KERNPORT_FUNCTOR(greater_equal, bool, >=)
#undef KERNPORT_FUNCTOR

// These take and give values, since references to two address spaces would not agree on T.
template <class T> KERNPORT_INLINE constexpr T min(T a, T b) { return b < a ? b : a; }
template <class T> KERNPORT_INLINE constexpr T max(T a, T b) { return a < b ? b : a; }
template <class T, class Less> KERNPORT_INLINE constexpr T min(T a, T b, Less before) { return before(b, a) ? b : a; }
template <class T, class Less> KERNPORT_INLINE constexpr T max(T a, T b, Less before) { return before(a, b) ? b : a; }
template <class T> KERNPORT_INLINE constexpr T clamp(T x, T low, T high) { return x < low ? low : high < x ? high : x; }

#define KERNPORT_OF_LIST(name)                                                                         \
  template <class T, size_t Count> KERNPORT_INLINE constexpr kernport::cl::plain<T> name(const T (&values)[Count]) { \
    kernport::cl::plain<T> best = values[0];                                                           \
    for (size_t i = 1; i < Count; i++) best = std::name(best, values[i]);                              \
    return best;                                                                                       \
  }
KERNPORT_OF_LIST(min)
KERNPORT_OF_LIST(max)
#undef KERNPORT_OF_LIST

template <class First, class Second> struct pair {
  typedef First first_type;
  typedef Second second_type;
  First first;
  Second second;

  constexpr pair() : first(), second() {}
  constexpr pair(First a, Second b) : first(a), second(b) {}
  template <class A, class B> constexpr pair(pair<A, B> other) : first(other.first), second(other.second) {}
  friend constexpr bool operator==(pair a, pair b) { return a.first == b.first && a.second == b.second; }
  friend constexpr bool operator!=(pair a, pair b) { return !(a == b); }
  friend constexpr bool operator<(pair a, pair b) { return a.first < b.first || (!(b.first < a.first) && a.second < b.second); }
  friend constexpr bool operator>(pair a, pair b) { return b < a; }
  friend constexpr bool operator<=(pair a, pair b) { return !(b < a); }
  friend constexpr bool operator>=(pair a, pair b) { return !(a < b); }
};
template <class First, class Second> KERNPORT_INLINE constexpr pair<First, Second> make_pair(First a, Second b) { return {a, b}; }

template <class T, T... Values> struct integer_sequence {
  static constexpr size_t size() { return sizeof...(Values); }
};
template <size_t... Values> using index_sequence = integer_sequence<size_t, Values...>;
template <class T, T Count> using make_integer_sequence = __make_integer_seq<integer_sequence, T, Count>;
template <size_t Count> using make_index_sequence = make_integer_sequence<size_t, Count>;
template <class... Types> using index_sequence_for = make_index_sequence<sizeof...(Types)>;

}  // namespace std

#endif
