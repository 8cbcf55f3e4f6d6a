# Builds the units that KERNPORT_KERNELS lists, by their paths from the folder that holds kernport/.
# They become OpenCL::OpenCL, and what FindOpenCL would set leads to that. It needs CMake 3.21.
get_filename_component(kernport_root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
if(NOT TARGET OpenCL::OpenCL)
  add_library(OpenCL::OpenCL INTERFACE IMPORTED)
  set_property(TARGET OpenCL::OpenCL PROPERTY INTERFACE_LINK_LIBRARIES ${kernport_runtime} stdc++ m pthread)
endif()
foreach(kernport_unit ${kernport_layer} ${KERNPORT_KERNELS})
  string(MAKE_C_IDENTIFIER "opencl_${kernport_unit}" kernport_target)
  if(NOT TARGET ${kernport_target})
    add_library(${kernport_target} OBJECT EXCLUDE_FROM_ALL "${kernport_root}/${kernport_unit}")
    # The folder's own options and macros are for the host's code, and never reached OpenCL's compiler.
    set_target_properties(${kernport_target} PROPERTIES
      COMPILE_OPTIONS "" COMPILE_DEFINITIONS KERNPORT_KERNELS_ONLY POSITION_INDEPENDENT_CODE ON LINK_LIBRARIES "")
  endif()
  # Objects come first on a link line, even through a static library, which would drop them.
  set_property(TARGET OpenCL::OpenCL APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<TARGET_OBJECTS:${kernport_target}>)
  add_dependencies(OpenCL::OpenCL ${kernport_target})
endforeach()
foreach(kernport_prefix OpenCL OPENCL)
  set(${kernport_prefix}_FOUND TRUE)
  set(${kernport_prefix}_LIBRARY OpenCL::OpenCL)
  set(${kernport_prefix}_LIBRARIES OpenCL::OpenCL)
  set(${kernport_prefix}_INCLUDE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(${kernport_prefix}_INCLUDE_DIRS "${CMAKE_CURRENT_BINARY_DIR}")
  set(${kernport_prefix}_VERSION_STRING 3.0)
  set(${kernport_prefix}_VERSION_MAJOR 3)
  set(${kernport_prefix}_VERSION_MINOR 0)
endforeach()
