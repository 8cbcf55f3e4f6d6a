// <type_traits>. No trait sees an address space, and those that remove something remove it too.
#ifndef KERNPORT_CLCPP_TYPE_TRAITS_H
#define KERNPORT_CLCPP_TYPE_TRAITS_H

#include "core.h"

namespace kernport::cl {

// A type as CUDA would see it: what it points or refers to is generic.
template <class T> struct seen { typedef T type; };
template <class T> using as_seen = typename seen<spaceless<T>>::type;
template <class T> struct seen<T *> { typedef __generic as_seen<T> *type; };
template <class T> struct seen<T *const> { typedef __generic as_seen<T> *const type; };
template <class T> struct seen<T &> { typedef __generic as_seen<T> &type; };
template <class T> struct seen<T &&> { typedef __generic as_seen<T> &&type; };

}  // namespace kernport::cl

namespace std {

template <class T, T Value> struct integral_constant {
  static constexpr T value = Value;
  typedef T value_type;
  typedef integral_constant type;
  constexpr operator T() const { return Value; }
  constexpr T operator()() const { return Value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;

template <bool Condition, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef kernport::cl::spaceless<T> type; };
template <bool Condition, class T = void> using enable_if_t = typename enable_if<Condition, T>::type;

template <bool Condition, class Then, class Else> struct conditional { typedef Then type; };
template <class Then, class Else> struct conditional<false, Then, Else> { typedef Else type; };
template <bool Condition, class Then, class Else> using conditional_t = typename conditional<Condition, Then, Else>::type;

template <class...> using void_t = void;
template <class T> T &&declval() noexcept;

#define KERNPORT_SEEN(T) kernport::cl::as_seen<T>
#define KERNPORT_TEST(name, ...)                                       \
  template <class T> struct name : bool_constant<__VA_ARGS__> {};      \
  template <class T> constexpr bool name##_v = name<T>::value;
#define KERNPORT_BUILT_IN(name) KERNPORT_TEST(name, __##name(KERNPORT_SEEN(T)))
KERNPORT_BUILT_IN(is_void)
KERNPORT_BUILT_IN(is_integral)
KERNPORT_BUILT_IN(is_floating_point)
KERNPORT_BUILT_IN(is_arithmetic)
KERNPORT_BUILT_IN(is_fundamental)
KERNPORT_BUILT_IN(is_scalar)
KERNPORT_BUILT_IN(is_object)
KERNPORT_BUILT_IN(is_signed)
KERNPORT_BUILT_IN(is_unsigned)
KERNPORT_BUILT_IN(is_pointer)
KERNPORT_BUILT_IN(is_reference)
KERNPORT_BUILT_IN(is_lvalue_reference)
KERNPORT_BUILT_IN(is_rvalue_reference)
KERNPORT_BUILT_IN(is_array)
KERNPORT_BUILT_IN(is_enum)
KERNPORT_BUILT_IN(is_class)
KERNPORT_BUILT_IN(is_union)
KERNPORT_BUILT_IN(is_function)
KERNPORT_BUILT_IN(is_const)
KERNPORT_BUILT_IN(is_volatile)
KERNPORT_BUILT_IN(is_empty)
KERNPORT_BUILT_IN(is_pod)
KERNPORT_BUILT_IN(is_trivial)
KERNPORT_BUILT_IN(is_trivially_copyable)
KERNPORT_BUILT_IN(is_trivially_destructible)
KERNPORT_BUILT_IN(is_standard_layout)
KERNPORT_BUILT_IN(is_aggregate)
KERNPORT_TEST(is_null_pointer, __is_same(kernport::cl::plain<T>, nullptr_t))
KERNPORT_TEST(is_default_constructible, __is_constructible(KERNPORT_SEEN(T)))
KERNPORT_TEST(is_copy_constructible, __is_constructible(KERNPORT_SEEN(T), const KERNPORT_SEEN(T) &))
KERNPORT_TEST(negation, !T::value)

#define KERNPORT_RELATION(name)                                                                          \
  template <class A, class B> struct name : bool_constant<__##name(KERNPORT_SEEN(A), KERNPORT_SEEN(B))> {}; \
  template <class A, class B> constexpr bool name##_v = name<A, B>::value;
KERNPORT_RELATION(is_same)
KERNPORT_RELATION(is_base_of)
KERNPORT_RELATION(is_convertible)
KERNPORT_RELATION(is_assignable)

template <class T, class... Args> struct is_constructible : bool_constant<__is_constructible(KERNPORT_SEEN(T), KERNPORT_SEEN(Args)...)> {};
template <class T, class... Args> constexpr bool is_constructible_v = is_constructible<T, Args...>::value;
template <class... Tests> struct conjunction : bool_constant<(bool(Tests::value) && ...)> {};
template <class... Tests> constexpr bool conjunction_v = conjunction<Tests...>::value;
template <class... Tests> struct disjunction : bool_constant<(bool(Tests::value) || ...)> {};
template <class... Tests> constexpr bool disjunction_v = disjunction<Tests...>::value;
template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class T> struct rank : integral_constant<size_t, __array_rank(T)> {};
template <class T, unsigned Axis = 0> struct extent : integral_constant<size_t, __array_extent(T, Axis)> {};

#define KERNPORT_CHANGE(name, ...)                                               \
  template <class T> struct name { typedef KERNPORT_SEEN(__VA_ARGS__) type; };   \
  template <class T> using name##_t = typename name<T>::type;
#define KERNPORT_BUILT_IN_CHANGE(name) KERNPORT_CHANGE(name, __##name(KERNPORT_SEEN(T)))
KERNPORT_BUILT_IN_CHANGE(remove_cv)
KERNPORT_BUILT_IN_CHANGE(remove_const)
KERNPORT_BUILT_IN_CHANGE(remove_volatile)
KERNPORT_BUILT_IN_CHANGE(remove_pointer)
KERNPORT_BUILT_IN_CHANGE(remove_extent)
KERNPORT_BUILT_IN_CHANGE(remove_all_extents)
KERNPORT_BUILT_IN_CHANGE(add_pointer)
KERNPORT_BUILT_IN_CHANGE(add_lvalue_reference)
KERNPORT_BUILT_IN_CHANGE(add_rvalue_reference)
KERNPORT_BUILT_IN_CHANGE(make_signed)
KERNPORT_BUILT_IN_CHANGE(make_unsigned)
KERNPORT_BUILT_IN_CHANGE(underlying_type)
KERNPORT_BUILT_IN_CHANGE(decay)
KERNPORT_CHANGE(remove_reference, __remove_reference_t(T))
KERNPORT_CHANGE(remove_cvref, kernport::cl::plain<T>)
KERNPORT_CHANGE(add_const, const T)
KERNPORT_CHANGE(add_volatile, volatile T)
KERNPORT_CHANGE(type_identity, T)

template <class First, class... Rest> struct common_type { typedef decay_t<First> type; };
template <class A, class B, class... Rest>
struct common_type<A, B, Rest...> : common_type<decltype(true ? declval<decay_t<A>>() : declval<decay_t<B>>()), Rest...> {};
template <class... Types> using common_type_t = typename common_type<Types...>::type;

template <class Function, class... Args> struct invoke_result { typedef decltype(declval<Function>()(declval<Args>()...)) type; };
template <class Function, class... Args> using invoke_result_t = typename invoke_result<Function, Args...>::type;

template <size_t Size, size_t Alignment = 16> struct aligned_storage {
  struct type { alignas(Alignment) unsigned char bytes[Size]; };
};
template <size_t Size, size_t Alignment = 16> using aligned_storage_t = typename aligned_storage<Size, Alignment>::type;

#undef KERNPORT_BUILT_IN_CHANGE
#undef KERNPORT_CHANGE
#undef KERNPORT_RELATION
#undef KERNPORT_BUILT_IN
#undef KERNPORT_TEST
#undef KERNPORT_SEEN

}  // namespace std

#endif
