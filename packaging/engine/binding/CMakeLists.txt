# The binding for one version of Python. By itself, it needs Python_EXECUTABLE, nanobind_ROOT and ENGINE_LIBRARY.
cmake_minimum_required(VERSION 3.25)
project(texelscope_binding LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# From Python 3.12 on, one binary serves every later version. CMake 3.25 cannot find the component for that by itself.
if(Python_VERSION VERSION_GREATER_EQUAL 3.12 AND NOT TARGET Python::SABIModule)
    add_library(Python::SABIModule INTERFACE IMPORTED)
    target_include_directories(Python::SABIModule INTERFACE ${Python_INCLUDE_DIRS})
endif()
nanobind_add_module(texelscope_native STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN texelscope Module.cpp)
target_compile_features(texelscope_native PRIVATE cxx_std_20)
target_include_directories(texelscope_native PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
target_link_libraries(texelscope_native PRIVATE ${ENGINE_LIBRARY})
set_target_properties(texelscope_native PROPERTIES OUTPUT_NAME _native BUILD_RPATH $ORIGIN/lib BUILD_RPATH_USE_ORIGIN ON)
foreach(library nanobind-static-texelscope nanobind-static-abi3-texelscope)
    if(TARGET ${library})
        set_target_properties(${library} PROPERTIES COMPILE_WARNING_AS_ERROR OFF UNITY_BUILD OFF)
        target_compile_options(${library} PRIVATE -w)
    endif()
endforeach()
