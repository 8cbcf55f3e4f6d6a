cmake_minimum_required(VERSION 3.21)
project(program C)
find_package(OpenCL REQUIRED)
add_compile_options(-Wall)

add_library(commands STATIC commands.c)
target_link_libraries(commands PRIVATE OpenCL::OpenCL)
add_executable(main main.c)
target_link_libraries(main commands)
