# By default, build for the GPUs in this machine, or for 9.0 when it has none.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" capabilities "${capabilities}")
    list(TRANSFORM capabilities REPLACE "[.\n]" "")
    list(FILTER capabilities INCLUDE REGEX "^(75|[89].|...)$")  # CUDA 13 starts at 7.5.
    list(REMOVE_DUPLICATES capabilities)
    if(NOT capabilities)
        set(capabilities 90)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${capabilities} CACHE STRING "Compute capabilities to build for")
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
find_package(CUDAToolkit 12.8 REQUIRED)
# NVRTC is loaded at run time. A program in the build folder finds that of the toolkit.
file(GLOB nvrtc ${CUDAToolkit_LIBRARY_DIR}/libnvrtc.so.*)
if(nvrtc)
    set(CMAKE_BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()

# CMake 3.25 does not know that nvcc has C++20, and would add an older standard of its own.
set(CMAKE_CUDA_STANDARD_DEFAULT "")
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr>")
# Line numbers serve profilers, and would double the size of an installer's GPU code.
if(NOT TEXELSCOPE_PACKAGES)
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
endif()

# nvcc takes about 10 s for the headers of any file, and CMake 3.25 has no unity build for CUDA. This replaces the
# kernels' files in a list by files that include five each. A file with options of its own stays by itself.
function(batch_cuda_sources list)
    set(batched)
    set(count 0)
    foreach(source ${${list}})
        get_source_file_property(options ${source} COMPILE_OPTIONS)
        if(options OR NOT source MATCHES "\\.cu$")
            list(APPEND batched ${source})
            continue()
        endif()
        math(EXPR batch "${count} / 5")
        math(EXPR count "${count} + 1")
        string(APPEND includes${batch} "#include \"${source}\"\n")
    endforeach()
    foreach(index RANGE ${batch})
        file(CONFIGURE OUTPUT kernels${index}.cu CONTENT "${includes${index}}")
        list(APPEND batched ${CMAKE_CURRENT_BINARY_DIR}/kernels${index}.cu)
    endforeach()
    set(${list} ${batched} PARENT_SCOPE)
endfunction()
