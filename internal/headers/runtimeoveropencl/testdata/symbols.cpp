#include "test.h"

// The test writes these from cl_symbols.h and symbols.cl.
static const char library[] =
#include "cl_symbols.inc"
    ;
static const char source[] =
#include "symbols.inc"
    ;
static const unsigned char spirv[] = {
#include "spirv.inc"
};

static kernport::Program &program() {
  static kernport::Program text("symbols.cu", {library, source}, kernport::needs_globals), binary("symbols.cu", spirv, sizeof spirv);
  return getenv("SPIRV") ? binary : text;
}

static kernport::Program &constants() {
  static kernport::Program text("constants.cu", {library, "__constant int table[2] = {10, 20}; KERNPORT_SYMBOL(table, table)\n"
                                                          "__constant short narrow = 1; KERNPORT_SYMBOL(narrow, narrow)\n"
                                                          "__kernel void add(__global int *out, __global const int *in) { *out += in[1]; }"});
  return text;
}

static kernport::Program &other_unit() {
  static kernport::Program text("other.cu", {library, "__global int shared_total; KERNPORT_SYMBOL(shared_total, shared_total)\n"
                                                      "__kernel void bump() { shared_total += 100; }"});
  return text;
}

static int counter, shared_total, managed[2] = {1, 2}, primes[3], table[2], narrow;
static float large[100000];

#define REGISTER(owner, name, flags) static kernport::Symbol owner##_##name(owner, #name, &name, sizeof name, flags)
REGISTER(program, counter, 0);
REGISTER(program, large, 0);
REGISTER(program, primes, kernport::symbol_constant);
REGISTER(program, managed, kernport::symbol_managed);
REGISTER(other_unit, shared_total, kernport::symbol_external);
REGISTER(program, shared_total, 0);
REGISTER(constants, table, kernport::symbol_constant);

static void count(int step) { kernport::launch(program(), "count", step); }
static void bump() { kernport::launch(other_unit(), "bump"); }
static void add(int *out, const int *in) { kernport::launch(constants(), "add", out, in); }

template <class T> static int value_of(const T &symbol, size_t index = 0) {
  int value;
  OK(MemcpyFromSymbol(&value, symbol, sizeof value, index * sizeof value));
  return value;
}

CASE(variables) {
  EXPECT(value_of(counter) == 42 && value_of(primes, 2) == 5);
  const int seven = 7;
  OK(MemcpyToSymbol(counter, &seven, sizeof seven));
  static float values[100000] = {1.5};
  values[99999] = 2;
  OK(MemcpyToSymbolAsync(large, values, sizeof values, 0, API(MemcpyHostToDevice)));
  LAUNCH(count, 1, 1)(1);
  OK(MemcpyFromSymbol(values, large, sizeof values));
  EXPECT(value_of(counter) == 10 && values[99999] == 3.5 && counter == 0);

  int *data = device_array<int>(1);
  OK(MemcpyFromSymbol(data, counter, sizeof(int), 0, API(MemcpyDeviceToDevice)));
  EXPECT(fetch(data) == 10);
  void *address;
  OK(GetSymbolAddress(&address, counter));
  OK(Memset(address, 0, sizeof(int)));
  EXPECT(value_of(counter) == 0);
  FAILS(ErrorInvalidValue, Free(address));

  EXPECT(managed[0] == 3);
  managed[1] = 10;
  LAUNCH(bump, 1, 1)();
  LAUNCH(count, 1, 1)(2);
  LAUNCH(bump, 1, 1)();
  OK(DeviceSynchronize());
  EXPECT(managed[0] == 13 && value_of(managed) == 13 && value_of(shared_total) == 304);

  OK(DeviceReset());
  EXPECT(value_of(counter) == 42);
  FAILS(ErrorInvalidValue, Free(data));
}

CASE(variable_pointers) {
  int *address;
  OK(GetSymbolAddress((void **)&address, counter));
  LAUNCH(scale, 1, 1)(address, 0, 77);
  managed[1] = 4;
  LAUNCH(scale, 1, 1)(managed + 1, 3, 0);
  OK(DeviceSynchronize());
  EXPECT(value_of(counter) == 77 && managed[1] == 12);
}

CASE(constants) {
  size_t size;
  int *address, *out = device_array<int>(1), value;
  EXPECT(value_of(table, 1) == 20);
  OK(GetSymbolSize(&size, table));
  OK(GetSymbolAddress((void **)&address, table));
  LAUNCH(add, 1, 1)(out, address);
  EXPECT(size == sizeof table && fetch(out) == 20 && value_of(table) == 10);
  FAILS(ErrorInvalidValue, MemcpyFromSymbol(&value, table, sizeof value, 5));
  FAILS(ErrorInvalidSymbol, MemcpyFromSymbol(&value, size, sizeof value));
  FAILS(ErrorInvalidSymbol, MemcpyToSymbol("table", &value, sizeof value));
  FAILS(ErrorInvalidMemcpyDirection, MemcpyToSymbol(table, &value, sizeof value, 0, API(MemcpyDeviceToHost)));
}

CASE(written_constant) { OK(MemcpyToSymbol(table, primes, sizeof table)); }

CASE(other_layout) {
  REGISTER(constants, narrow, 0);
  value_of(narrow);
}
