// A growing array. The standard containers would slow every unit's build and add names to std that
// clash under `using namespace std`. This one also has no destructor, so a program's own static
// objects can call the runtime before and after main.
#ifndef KERNPORT_OPENCL_RUNTIME_LIST_H
#define KERNPORT_OPENCL_RUNTIME_LIST_H

#include <stdlib.h>
#include <string.h>

#include "status.h"

namespace kernport::runtime {

// Resizes a block of scratch memory, or makes one from null.
inline void *resized(void *block, size_t size) {
  block = realloc(block, size ? size : 1);
  if (!block) fatal("the host is out of memory");
  return block;
}

template <class Item> struct List {
  Item *items = nullptr;
  size_t count = 0, capacity = 0;

  Item *begin() const { return items; }
  Item *end() const { return items + count; }
  Item &operator[](size_t index) const { return items[index]; }

  void insert(size_t index, Item item) {
    if (count == capacity) items = (Item *)resized(items, (capacity = 2 * capacity + 8) * sizeof(Item));
    memmove(items + index + 1, items + index, (count++ - index) * sizeof(Item));
    items[index] = item;
  }
  void add(Item item) { insert(count, item); }
  void erase(size_t index) { memmove(items + index, items + index + 1, (--count - index) * sizeof(Item)); }

  // Returns count if the item is absent. Handles are mostly used soon after they are made.
  size_t find(Item item) const {
    for (size_t index = count; index-- > 0;)
      if (items[index] == item) return index;
    return count;
  }
  bool has(Item item) const { return find(item) < count; }

  // The item at an index, in a list that grows with zeros to reach it.
  Item &slot(size_t index) {
    while (count <= index) add(Item());
    return items[index];
  }
};

// Bytes that last for a scope.
struct Scratch {
  char *const bytes;
  explicit Scratch(size_t size) : bytes((char *)resized(nullptr, size)) {}
  Scratch(const Scratch &) = delete;
  ~Scratch() { free(bytes); }
};

template <class Number> constexpr Number least(Number a, Number b) { return b < a ? b : a; }

}  // namespace kernport::runtime

#endif
