find_package(Qt6 REQUIRED COMPONENTS Test)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} app/*.cpp core/*.cpp support/*.cpp ui/*.cpp)
if(NOT TEXELSCOPE_CUDA)
    list(FILTER sources EXCLUDE REGEX "^core/cuda/")
endif()

# One program holds every test, since linking many would take longer than running them.
add_executable(texelscope_tests ${sources})
set_target_properties(texelscope_tests PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
target_compile_definitions(texelscope_tests PRIVATE TEXELSCOPE_PYTHON="${TEXELSCOPE_PYTHON}")
target_link_libraries(texelscope_tests PRIVATE texelscope_ui OpenEXR::OpenEXR Qt6::Test $<$<BOOL:${TEXELSCOPE_CUDA}>:CUDA::cudart_static>)
qt_add_resources(texelscope_tests cases PREFIX / BASE core/engine FILES core/engine/filter_cases.py)
file(GLOB examples ${PROJECT_SOURCE_DIR}/examples/kernels/*.cu)
qt_add_resources(texelscope_tests examples PREFIX / BASE ${PROJECT_SOURCE_DIR}/examples FILES ${examples})
target_compile_options(texelscope_tests PRIVATE -O0)
target_precompile_headers(texelscope_tests PRIVATE <QtTest> <QtWidgets> <filesystem> <future> <random> <fmt/format.h>)


# Each class is a test for each back end that it registers for.
list(FILTER sources INCLUDE REGEX "Test\\.cpp$")
foreach(source ${sources})
    get_filename_component(class ${source} NAME_WE)
    file(STRINGS ${source} registration REGEX "Runs::")
    set(backends cpu)
    if(registration MATCHES OnEachBackend)
        set(backends cpu cuda)
    elseif(registration MATCHES OnGpu)
        set(backends cuda)
    endif()
    foreach(backend ${backends})
        add_test(NAME ${class}.${backend} COMMAND texelscope_tests ${class} ${backend})
        set_tests_properties(${class}.${backend} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
    endforeach()
endforeach()

add_executable(texelscope_bench bench/Bench.cpp)
target_link_libraries(texelscope_bench PRIVATE texelscope_core)
