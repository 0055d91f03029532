cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "The GPUs to build for")
project(Heat LANGUAGES CXX CUDA)

find_package(texelscope REQUIRED)
add_executable(heat heat.cu)
target_link_libraries(heat PRIVATE texelscope::texelscope)
