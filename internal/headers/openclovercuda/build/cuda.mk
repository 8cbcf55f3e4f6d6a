# Set NVCC, CUDA_HOME, CUDA_ARCH or KERNPORT_FLAGS on make's command line to change these.
NVCC ?= $(firstword $(if $(CUDA_HOME),$(wildcard $(CUDA_HOME)/bin/nvcc)) $(shell command -v nvcc) /usr/local/cuda/bin/nvcc)
CUDA_ARCH ?= $(or $(KERNPORT_ARCH),sm_80)
kernport_extension := cu
kernport_compile = $(NVCC) $(foreach a,$(CUDA_ARCH),-gencode=arch=$(a:sm_%=compute_%),code=$(a) \
  -gencode=arch=$(a:sm_%=compute_%),code=$(a:sm_%=compute_%)) -Xcompiler -fPIC
kernport_homes := $(CUDA_HOME) $(dir $(realpath $(shell command -v $(lastword $(NVCC)))))..
kernport_runtime := $(firstword $(foreach h,$(kernport_homes),$(wildcard $(h)/lib64/libcudart_static.a $(h)/lib/libcudart_static.a)) \
  -lcudart_static) -ldl -lrt
