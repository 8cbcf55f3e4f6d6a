# Builds the units that KERNPORT_KERNELS lists, by their paths from the folder that holds kernport/.
# $(KERNPORT_OPENCL) then links them in place of -lOpenCL.
KERNPORT_FLAGS ?= -O2
kernport_root := $(patsubst %kernport/host/opencl.mk,%,$(lastword $(MAKEFILE_LIST)))
kernport_built := $(kernport_root)kernport/objects
kernport_objects := $(patsubst %,$(kernport_built)/%.o,$(KERNPORT_KERNELS) kernport/host/layer.$(kernport_extension))
# Whole paths also serve in other folders, but make cannot keep a space in one.
KERNPORT_OPENCL := $(if $(word 2,$(CURDIR)),$(kernport_objects),$(abspath $(kernport_objects))) \
  $(kernport_runtime) -lpthread -lstdc++ -lm

kernport_goal := $(.DEFAULT_GOAL)
$(kernport_objects): $(kernport_built)/%.o: $(kernport_root)%
	@mkdir -p $(@D)
	$(kernport_compile) $(KERNPORT_FLAGS) -DKERNPORT_KERNELS_ONLY -c $< -o $@

# Make brings included files up to date first, so the objects are there whichever rule links them.
# From GNU Make 4.3 on, a change to them also links again.
ifneq ($(filter-out %clean clean% clobber,$(or $(MAKECMDGOALS),all)),)
$(kernport_built)/ready.mk: $(kernport_objects)
	@touch $@
include $(kernport_built)/ready.mk
.EXTRA_PREREQS += $(kernport_objects)
endif
.DEFAULT_GOAL := $(kernport_goal)
