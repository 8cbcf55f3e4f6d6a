// <array>.
#ifndef KERNPORT_CLCPP_ARRAY_H
#define KERNPORT_CLCPP_ARRAY_H

#include "core.h"

namespace std {

template <class T, size_t Count> struct array {
  typedef kernport::cl::spaceless<T> value_type;
  typedef size_t size_type;
  typedef __generic value_type *iterator;
  typedef __generic const value_type *const_iterator;

  value_type elements[Count > 0 ? Count : 1];

  static constexpr size_t size() { return Count; }
  static constexpr size_t max_size() { return Count; }
  static constexpr bool empty() { return Count == 0; }

#define KERNPORT_ACCESSORS(qualifier)                                                                   \
  constexpr __generic qualifier value_type &operator[](size_t i) qualifier { return elements[i]; }      \
  constexpr __generic qualifier value_type &at(size_t i) qualifier { return elements[i]; }              \
  constexpr __generic qualifier value_type &front() qualifier { return elements[0]; }                   \
  constexpr __generic qualifier value_type &back() qualifier { return elements[Count - 1]; }            \
  constexpr __generic qualifier value_type *data() qualifier { return elements; }                       \
  constexpr __generic qualifier value_type *begin() qualifier { return elements; }                      \
  constexpr __generic qualifier value_type *end() qualifier { return elements + Count; }
  KERNPORT_ACCESSORS()
  KERNPORT_ACCESSORS(const)
#undef KERNPORT_ACCESSORS

  constexpr void fill(value_type value) {
    for (size_t i = 0; i < Count; i++) elements[i] = value;
  }
  constexpr bool operator==(__generic const array &other) const {
    for (size_t i = 0; i < Count; i++)
      if (!(elements[i] == other.elements[i])) return false;
    return true;
  }
  constexpr bool operator!=(__generic const array &other) const { return !(*this == other); }
};

}  // namespace std

#endif
