// Lists the OpenCL devices behind the first of its arguments that loads as an OpenCL library.
// It needs no OpenCL header, and that it builds shows that the host's C++ toolchain works.
#include <algorithm>
#include <cstdio>
#include <dlfcn.h>

using Info = int (*)(void *object, unsigned what, size_t size, void *value, size_t *written);
using Platforms = int (*)(unsigned room, void **platforms, unsigned *count);
using Devices = int (*)(void *platform, unsigned long long type, unsigned room, void **devices, unsigned *count);

constexpr unsigned platformName = 0x0902, deviceName = 0x102B, anyType = 0xFFFFFFFF, room = 64;

int main(int argc, char **argv) {
  void *library = nullptr;
  for (int i = 1; i < argc && !library; i++) library = dlopen(argv[i], RTLD_NOW);
  if (!library) return 1;
  auto listPlatforms = (Platforms)dlsym(library, "clGetPlatformIDs");
  auto listDevices = (Devices)dlsym(library, "clGetDeviceIDs");
  auto platformInfo = (Info)dlsym(library, "clGetPlatformInfo");
  auto deviceInfo = (Info)dlsym(library, "clGetDeviceInfo");

  void *platforms[room], *devices[room];
  unsigned platformCount = 0, deviceCount = 0;
  if (listPlatforms(room, platforms, &platformCount) != 0) return 1;
  for (unsigned p = 0; p < std::min(platformCount, room); p++) {
    if (listDevices(platforms[p], anyType, room, devices, &deviceCount) != 0) continue;
    for (unsigned d = 0; d < std::min(deviceCount, room); d++) {
      char platform[1024] = "", device[1024] = "";
      platformInfo(platforms[p], platformName, sizeof platform, platform, nullptr);
      deviceInfo(devices[d], deviceName, sizeof device, device, nullptr);
      std::printf("device: %s (%s)\n", device, platform);
    }
  }
}
