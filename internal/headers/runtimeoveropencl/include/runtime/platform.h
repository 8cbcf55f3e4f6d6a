// Chooses the OpenCL devices, and learns what they can do.
#ifndef KERNPORT_OPENCL_RUNTIME_PLATFORM_H
#define KERNPORT_OPENCL_RUNTIME_PLATFORM_H

#include <ctype.h>

#include "crashes.h"
#include "list.h"
#include "random.h"

#ifndef KERNPORT_LANES
#define KERNPORT_LANES 32
#endif

namespace kernport {

// The optional features of OpenCL that a unit's kernels use.
enum : unsigned {
  needs_double = 1,
  needs_svm = 2,
  needs_generic = 4,
  needs_globals = 8,
  needs_atomics64 = 16,
  needs_variables = 32,  // those of cl_variables.h, for which shared virtual memory can stand in
};

// What else the runtime must know of them.
enum : unsigned {
  may_fail = 1 << 16,
  written_for_1_2 = 1 << 17,
  adds_local_memory = 1 << 18,
  stores_variable_addresses = 1 << 19,
  accesses_surfaces = 1 << 24,
};

namespace runtime {

constexpr unsigned needs_spirv = 1u << 31;

// How much memory the host and a device share, from least to most.
enum class Sharing { none, coarse, fine, system };

// The devices that a program sees are of one model, so they share a context and these facts.
struct Platform {
  List<cl_device_id> devices;
  cl_context context;
  const char *name;
  int language;  // OpenCL C's major version
  unsigned features;
  Sharing sharing;
  bool is_cpu, rounds_division;
  bool is_simulator;  // Oclgrind has no thread of its own, and works only inside a call that waits
  size_t global_memory, local_memory, max_threads;
};

inline thread_local int current_device = 0;

// A query that the device does not know gives zero.
template <class Value> Value device_value(cl_device_id device, cl_device_info query) {
  Value value = Value();
  return clGetDeviceInfo(device, query, sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value();
}

// The result ends with a zero, and is never freed.
inline const char *device_text(cl_device_id device, cl_device_info query, size_t *length = nullptr) {
  static List<char *> kept;
  size_t size = 0;
  if (clGetDeviceInfo(device, query, 0, nullptr, &size) != CL_SUCCESS) size = 0;
  char *text = (char *)memset(resized(nullptr, size + 1), 0, size + 1);
  if (size) check(clGetDeviceInfo(device, query, size, text, nullptr), "querying a device");
  if (length) *length = size;
  kept.add(text);
  return text;
}

inline bool contains_ignoring_case(const char *text, const char *part) {
  for (; *text; text++) {
    size_t same = 0;
    while (part[same] && tolower((unsigned char)text[same]) == tolower((unsigned char)part[same])) same++;
    if (!part[same]) return true;
  }
  return false;
}

inline List<cl_device_id> installed_devices() {
  constexpr cl_uint most = 64;
  List<cl_device_id> all;
  cl_platform_id platforms[most];
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(most, platforms, &platform_count) != CL_SUCCESS) return all;
  for (cl_uint p = 0; p < least(platform_count, most); p++) {
    cl_device_id devices[most];
    cl_uint count = 0;
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, most, devices, &count) != CL_SUCCESS) continue;
    for (cl_uint d = 0; d < least(count, most); d++) all.add(devices[d]);
  }
  return all;
}

inline cl_device_id named_device(const List<cl_device_id> &all, const char *wanted) {
  char *rest;
  const size_t index = strtoul(wanted, &rest, 10);
  if (!*rest && index < all.count) return all[index];
  // A model's number, such as 4090, is part of a name. A small number is a wrong index.
  if (*rest || index >= 100)
    for (cl_device_id device : all)
      if (contains_ignoring_case(device_text(device, CL_DEVICE_NAME), wanted)) return device;
  for (size_t i = 0; i < all.count; i++) fprintf(stderr, "device %zu: %s\n", i, device_text(all[i], CL_DEVICE_NAME));
  fatal("KERNPORT_DEVICE=%s is not the index of an OpenCL device, or part of the name of one", wanted);
}

inline List<cl_device_id> chosen_devices() {
  List<cl_device_id> all = installed_devices(), chosen;
  const char *wanted = getenv("KERNPORT_DEVICE");
  if (wanted && *wanted) {
    chosen.add(named_device(all, wanted));
  } else if (all.count) {
    auto rank = [](cl_device_id device) {
      if (!(device_value<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU)) return 0;
      return device_value<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) ? 1 : 2;
    };
    cl_device_id best = all[0];
    for (cl_device_id device : all)
      if (rank(device) > rank(best)) best = device;
    for (cl_device_id device : all)
      if (device_value<cl_platform_id>(device, CL_DEVICE_PLATFORM) == device_value<cl_platform_id>(best, CL_DEVICE_PLATFORM) &&
          !strcmp(device_text(device, CL_DEVICE_NAME), device_text(best, CL_DEVICE_NAME)))
        chosen.add(device);
  }
  free(all.items);
  return chosen;
}

inline unsigned language_features(cl_device_id device, int language) {
  if (language < 3) return language == 2 ? needs_generic | needs_globals : 0;
  size_t size;
  auto *listed = (const cl_name_version *)device_text(device, CL_DEVICE_OPENCL_C_FEATURES, &size);
  unsigned features = 0;
  for (size_t i = 0; i < size / sizeof *listed; i++) {
    if (!strcmp(listed[i].name, "__opencl_c_generic_address_space")) features |= needs_generic;
    if (!strcmp(listed[i].name, "__opencl_c_program_scope_global_variables")) features |= needs_globals;
  }
  return features;
}

inline void describe(Platform &p) {
  cl_device_id device = p.devices[0];
  int version = 1;
  p.language = 1;
  sscanf(device_text(device, CL_DEVICE_VERSION), "OpenCL %d", &version);
  sscanf(device_text(device, CL_DEVICE_OPENCL_C_VERSION), "OpenCL C %d", &p.language);
  if (version >= 3) p.language = 3;

  const auto svm = version < 2 ? 0 : device_value<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES);
  p.sharing = svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM     ? Sharing::system
              : svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER   ? Sharing::fine
              : svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER ? Sharing::coarse
                                                        : Sharing::none;
  p.features = language_features(device, p.language);
  if (p.sharing != Sharing::none) p.features |= needs_svm;
  if (p.features & (needs_globals | needs_svm)) p.features |= needs_variables;
  if (device_value<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG)) p.features |= needs_double;
  if (strstr(device_text(device, CL_DEVICE_EXTENSIONS), "cl_khr_int64_base_atomics")) p.features |= needs_atomics64;
  if (version >= 2 && strstr(device_text(device, CL_DEVICE_IL_VERSION), "SPIR-V")) p.features |= needs_spirv;

  p.name = device_text(device, CL_DEVICE_NAME);
  p.is_cpu = device_value<cl_device_type>(device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU;
  p.is_simulator = strstr(p.name, "Oclgrind");
  p.rounds_division = device_value<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  p.global_memory = device_value<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  p.local_memory = device_value<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  // AMD's driver gives its preferred size for the usual query, and has its own for the largest.
  constexpr cl_device_info max_work_group_size_amd = 0x4031;
  const bool is_amd = strstr(device_text(device, CL_DEVICE_EXTENSIONS), "cl_amd_device_attribute_query");
  const size_t amd_threads = is_amd ? device_value<size_t>(device, max_work_group_size_amd) : 0;
  p.max_threads = least<size_t>(amd_threads ? amd_threads : device_value<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1024);
  if (device_value<cl_uint>(device, CL_DEVICE_ADDRESS_BITS) != 64)
    fatal("%s lacks 64-bit addresses, which this program needs", p.name);
}

// The platform, which may have no device.
inline const Platform &detected() {
  static const Platform found = [] {
    [[maybe_unused]] const SpareRandom spare;
    const unsigned unhandled = unhandled_crashes();
    Platform p = Platform();
    p.devices = chosen_devices();
    if (!p.devices.count) return p;
    describe(p);
    cl_int error;
    p.context = clCreateContext(nullptr, (cl_uint)p.devices.count, p.devices.items, nullptr, nullptr, &error);
    check(error, "creating a context");
    // PoCL has LLVM take these signals, only to remove its files. A GPU's driver may need one that it takes.
    report_crashes(p.is_cpu ? unhandled : unhandled_crashes());
    return p;
  }();
  return found;
}

inline const Platform &platform() {
  const Platform &p = detected();
  if (!p.context) fatal("no OpenCL device was found: install a driver, such as PoCL, or point OCL_ICD_VENDORS at one");
  return p;
}

inline bool is_device(int device) { return device >= 0 && (size_t)device < platform().devices.count; }

inline void require(unsigned needs, const char *unit) {
  static const struct {
    unsigned need;
    const char *name;
  } names[] = {
      {needs_double, "double precision (cl_khr_fp64)"},
      {needs_svm, "shared virtual memory, for pointers inside structs or memory"},
      {needs_generic, "generic pointers (__opencl_c_generic_address_space)"},
      {needs_globals, "program-scope variables (__opencl_c_program_scope_global_variables)"},
      {needs_atomics64, "64-bit atomics (cl_khr_int64_base_atomics)"},
      {needs_variables, "program-scope variables or shared virtual memory, for device variables"},
      {needs_spirv, "SPIR-V programs (cl_khr_il_program)"},
  };
  char lacking[512] = "";
  for (const auto &row : names)
    if (needs & ~platform().features & row.need) strcat(strcat(lacking, "\n  "), row.name);
  if (*lacking)
    fatal("the kernels of %s need what %s lacks:%s\nKERNPORT_DEVICE picks another device", unit, platform().name, lacking);
}

}  // namespace runtime
}  // namespace kernport

#endif
