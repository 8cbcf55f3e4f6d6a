# kernport_translate(<target> TO <cuda|hip|opencl> SOURCES <file>...
#                    [HEADERS <file>...] [INCLUDE_DIRECTORIES <folder>...] [OPTIONS <flag>...])
#
# Translates sources as part of the build, and adds the results to a target of the current folder.
# HEADERS are the files that they include. OPTIONS go to `kernport translate`.
# Pass -DKERNPORT=PATH to cmake if the program is not on the PATH.
include_guard(GLOBAL)
cmake_policy(VERSION 3.21)
find_program(KERNPORT kernport HINTS "${CMAKE_CURRENT_LIST_DIR}/../../.." REQUIRED)

function(kernport_translate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" TO "SOURCES;HEADERS;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT TARGET "${target}" OR NOT arg_TO MATCHES "^(cuda|hip|opencl)$" OR NOT arg_SOURCES OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kernport_translate takes a target, TO with cuda, hip or opencl, and SOURCES")
  endif()
  set(out "${CMAKE_CURRENT_BINARY_DIR}/${target}.${arg_TO}")

  # Outputs keep their paths from the nearest folder that holds all the inputs.
  set(root "${CMAKE_CURRENT_SOURCE_DIR}")
  foreach(kind SOURCES HEADERS INCLUDE_DIRECTORIES)
    set(${kind} "")
    foreach(path IN LISTS arg_${kind})
      cmake_path(ABSOLUTE_PATH path NORMALIZE)
      list(APPEND ${kind} "${path}")
    endforeach()
  endforeach()
  set(inputs ${SOURCES} ${HEADERS})
  foreach(path IN LISTS inputs)
    cmake_path(IS_PREFIX root "${path}" is_inside)
    while(NOT is_inside)
      cmake_path(HAS_RELATIVE_PART root can_rise)
      if(NOT can_rise)
        message(FATAL_ERROR "kernport_translate: ${path} is on another drive than the project")
      endif()
      cmake_path(GET root PARENT_PATH root)
      cmake_path(IS_PREFIX root "${path}" is_inside)
    endwhile()
  endforeach()

  set(units "")
  set(beside "")
  foreach(path IN LISTS SOURCES)
    _kernport_output_name(name "${path}" ${arg_TO} "${inputs}")
    cmake_path(RELATIVE_PATH name BASE_DIRECTORY "${root}")
    list(APPEND units "${out}/${name}")
    cmake_path(GET path PARENT_PATH folder)
    list(APPEND beside "${folder}")
  endforeach()

  # A translated header comes before its original, and one that is not listed is still found.
  set(flags ${arg_OPTIONS})
  set(mirrors "")
  foreach(folder IN LISTS INCLUDE_DIRECTORIES)
    list(APPEND flags -I "${folder}")
    cmake_path(IS_PREFIX root "${folder}" is_inside)
    if(is_inside)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${root}")
      list(APPEND mirrors "${out}/${folder}")
    endif()
  endforeach()
  target_include_directories(${target} BEFORE PRIVATE ${mirrors})
  target_include_directories(${target} PRIVATE ${INCLUDE_DIRECTORIES} ${beside})

  # A new kernport translates again.
  set(program "")
  if(IS_ABSOLUTE "${KERNPORT}")
    set(program "${KERNPORT}")
  endif()
  set(defines "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  add_custom_command(
    OUTPUT "${out}.stamp"
    BYPRODUCTS ${units}
    COMMAND "${KERNPORT}" translate --to ${arg_TO} --out-dir "${out}" ${flags} "$<$<BOOL:${defines}>:-D$<JOIN:${defines},;-D>>" -- ${inputs}
    COMMAND "${CMAKE_COMMAND}" -E touch "${out}.stamp"
    DEPENDS ${inputs} ${program}
    WORKING_DIRECTORY "${root}"
    COMMENT "Translating the sources of ${target} to ${arg_TO}"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${out}.stamp" ${units})
  # Which files of kernels are written is not known before the build, so the stamp stands for them.
  set_property(SOURCE ${units} APPEND PROPERTY OBJECT_DEPENDS "${out}.stamp")

  if(arg_TO STREQUAL "opencl")
    find_package(OpenCL REQUIRED)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES OpenCL::OpenCL)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:OpenCL::OpenCL>)
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER "${KERNPORT}" compile --host --)
    target_compile_features(${target} PRIVATE cxx_std_17)
  else()
    string(TOUPPER ${arg_TO} language)
    get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(NOT language IN_LIST enabled)
      message(FATAL_ERROR "kernport_translate(${target} TO ${arg_TO}) needs enable_language(${language}) before it")
    endif()
    list(FILTER units EXCLUDE REGEX "[.]c$")
    set_property(SOURCE ${units} PROPERTY LANGUAGE ${language})
    target_compile_features(${target} PRIVATE ${arg_TO}_std_17)
  endif()
endfunction()

function(_kernport_output_name result path to inputs)
  cmake_path(GET path EXTENSION LAST_ONLY extension)
  string(TOLOWER "${extension}" extension)
  set(cuda_extension .cu)
  set(hip_extension .hip)
  set(opencl_extension .cpp)
  set(name "${path}")
  if(extension MATCHES "^[.](cu|hip|cl)$" AND NOT extension STREQUAL "${${to}_extension}")
    cmake_path(REPLACE_EXTENSION name LAST_ONLY ${${to}_extension})
    if(name IN_LIST inputs)
      set(name "${path}.cpp")
    endif()
  endif()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()
