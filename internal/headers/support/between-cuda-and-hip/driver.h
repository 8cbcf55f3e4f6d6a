// HIP has one type where CUDA's driver and runtime have one each. Driver<T> stands for the
// driver's, so that overloads and specializations on the two stay apart.
#ifndef KERNPORT_DRIVER_H
#define KERNPORT_DRIVER_H

namespace kernport {

template <class T> struct Driver {
  Driver() = default;
  constexpr Driver(T value) : value(value) {}
  constexpr explicit Driver(long long number) : value(static_cast<T>(number)) {}
  constexpr operator T() const { return value; }
  // The API fills in a T.
  T *operator&() { return &value; }

  T value;
};

template <class T> constexpr Driver<T> driver(T value) { return value; }

}  // namespace kernport

#endif
