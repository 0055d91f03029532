find_package(Qt6 REQUIRED COMPONENTS OpenGL Test)

set(TEXELSCOPE_TEST_FOLDERS app core ui CACHE STRING "The folders whose tests are built")
list(TRANSFORM TEXELSCOPE_TEST_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns} support/*.cpp)
if(NOT TEXELSCOPE_PROGRAM)
    list(FILTER sources EXCLUDE REGEX "^app/|^ui/|Driver|Ray(March|Layers)Test")  # These take their scenes from the window's models.
endif()
if(NOT TEXELSCOPE_CUDA)
    list(FILTER sources EXCLUDE REGEX "^core/cuda/")
endif()

# One program holds every test, since linking many would take longer than running them.
add_executable(texelscope_tests ${sources})
set_target_properties(texelscope_tests PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
target_compile_definitions(texelscope_tests PRIVATE TEXELSCOPE_PYTHON="${TEXELSCOPE_PYTHON}"
    TEXELSCOPE_PEERS="${PROJECT_SOURCE_DIR}/build/test-peers")
target_link_libraries(texelscope_tests PRIVATE texelscope_display texelscope_link OpenEXR::OpenEXR Qt6::OpenGL Qt6::Test $<$<BOOL:${TEXELSCOPE_CUDA}>:CUDA::cudart_static>)
qt_add_resources(texelscope_tests cases PREFIX / BASE core/engine FILES core/engine/filter_cases.py core/engine/graph_cases.py
    core/engine/object_cases.py)
qt_add_resources(texelscope_tests scripts PREFIX / BASE support FILES support/basis.py support/beyond_limits.py support/czi.py
    support/seeds.py support/store_server.py)
qt_add_resources(texelscope_tests flip PREFIX / BASE app FILES app/flip.py app/module_cases.py app/module_gpu_cases.py)
qt_add_resources(texelscope_tests stored PREFIX / BASE ui FILES ui/version-1.texelscope)
file(GLOB examples ${PROJECT_SOURCE_DIR}/examples/kernels/*.cu)
qt_add_resources(texelscope_tests examples PREFIX / BASE ${PROJECT_SOURCE_DIR}/examples FILES ${examples})
target_compile_options(texelscope_tests PRIVATE -O0)
target_precompile_headers(texelscope_tests PRIVATE <QtTest> <QtGui> <filesystem> <future> <random> <fmt/format.h>)
if(TEXELSCOPE_PROGRAM)
    target_link_libraries(texelscope_tests PRIVATE texelscope_ui)
    target_precompile_headers(texelscope_tests PRIVATE <QtWidgets>)
endif()

# The tests run the program in a locale with decimal commas, which few machines have installed.
set(locale ${PROJECT_BINARY_DIR}/locales/de_DE.UTF-8)
add_custom_command(OUTPUT ${locale}/LC_NUMERIC COMMAND ${CMAKE_COMMAND} -E make_directory ${locale}
    COMMAND localedef --inputfile=de_DE --charmap=UTF-8 ${locale})
add_custom_target(texelscope_test_locale DEPENDS ${locale}/LC_NUMERIC)
add_dependencies(texelscope_tests texelscope_test_locale texelscope_plugins)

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
        # Windows would take each other's focus, so each test of the window has a display of its own. Interop needs
        # the GPU's display, and some tests take all of its memory, so those run one at a time.
        set(launcher)
        if(backend STREQUAL cpu AND NOT source MATCHES "^core/")
            set(launcher ${CMAKE_CURRENT_SOURCE_DIR}/on-display)
        endif()
        add_test(NAME ${class}.${backend} COMMAND ${launcher} $<TARGET_FILE:texelscope_tests> ${class} ${backend})
        set_tests_properties(${class}.${backend} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
        if(backend STREQUAL cuda)
            set_tests_properties(${class}.${backend} PROPERTIES RESOURCE_LOCK gpu)
        endif()
    endforeach()
endforeach()

if(TEST MutationTest.cpu)
    set_tests_properties(MutationTest.cpu PROPERTIES
        ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/library-leaks.txt)
endif()
if(TEST BlockDecoderTest.cpu)
    # The test's reference is Mesa, which leaks.
    set_tests_properties(BlockDecoderTest.cpu PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()

if(TEXELSCOPE_PROGRAM)
    file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp)
    add_executable(texelscope_bench ${sources})
    target_compile_options(texelscope_bench PRIVATE -O1)
    target_link_libraries(texelscope_bench PRIVATE texelscope_ui)
endif()

# Programs that use the live link as a user's would.
if(TEXELSCOPE_CUDA)
    add_executable(heat ../examples/heat/heat.cu)
    add_executable(texelscope_link_client clients/EveryMemory.cu)
    foreach(client heat texelscope_link_client)
        target_include_directories(${client} PRIVATE ../packaging/cpp)
    endforeach()
endif()

# Programs for the debugger's script to read.
if(TEXELSCOPE_PROGRAM)
    find_package(Eigen3 REQUIRED)
    find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
    find_library(OPENCV_LIBRARY opencv_core REQUIRED)
    add_executable(texelscope_debugged clients/Debugged.cpp)
    target_include_directories(texelscope_debugged SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
    target_link_libraries(texelscope_debugged PRIVATE Eigen3::Eigen ${OPENCV_LIBRARY})
    target_compile_options(texelscope_debugged PRIVATE -g -O0 -Wno-unused -Wno-deprecated-enum-enum-conversion)
    if(TEXELSCOPE_CUDA)
        add_executable(texelscope_debugged_kernel clients/DebuggedKernel.cu)
        target_compile_options(texelscope_debugged_kernel PRIVATE -g)
        # nvcc takes only one -O, so none of this folder's CUDA programs is optimised on the host.
        set(CMAKE_CUDA_FLAGS_RELEASE "")
    endif()
endif()

if(TEXELSCOPE_PROGRAM)
    # The fuzz target needs the flags of the fuzz preset.
    add_executable(texelscope_fuzz EXCLUDE_FROM_ALL fuzz/Fuzz.cpp support/Fixtures.cpp support/Requests.cpp support/Seeds.cpp support/Textures.cpp)
    add_dependencies(texelscope_fuzz texelscope_plugins)
    target_compile_definitions(texelscope_fuzz PRIVATE TEXELSCOPE_PYTHON="${TEXELSCOPE_PYTHON}")
    target_link_libraries(texelscope_fuzz PRIVATE texelscope_ui Qt6::Test -fsanitize=fuzzer)
    qt_add_resources(texelscope_fuzz fuzzSeeds PREFIX / BASE support FILES support/basis.py support/czi.py support/seeds.py)
    qt_add_resources(texelscope_fuzz fuzzStored PREFIX / BASE ui FILES ui/version-1.texelscope)
endif()
