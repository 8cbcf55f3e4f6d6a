# Set HIPCC, ROCM_PATH, HIP_ARCH or KERNPORT_FLAGS on make's command line to change these.
kernport_home := $(or $(ROCM_PATH),$(wildcard /opt/rocm),/usr)
HIPCC ?= $(firstword $(wildcard $(kernport_home)/bin/hipcc) hipcc)
HIP_ARCH ?= $(or $(KERNPORT_ARCH),gfx90a)
kernport_extension := hip
kernport_compile = $(HIPCC) $(addprefix --offload-arch=,$(HIP_ARCH)) -std=c++17 -fPIC
kernport_runtime := $(foreach l,$(wildcard $(kernport_home)/lib/libamdhip64.so),-L$(dir $(l)) -Wl,-rpath,$(dir $(l))) -lamdhip64
