include(${PROJECT_SOURCE_DIR}/cmake/Layers.cmake)

# The layers up to the scene, and the embedded engine, do not link Qt, and so cannot include it.
add_layer(base)
target_link_libraries(texelscope_base PUBLIC fmt::fmt TBB::tbb PRIVATE PkgConfig::Pcre)
target_precompile_headers(texelscope_base PRIVATE
    <algorithm> <filesystem> <functional> <memory> <vector> <fmt/format.h> <tbb/parallel_for.h>)

add_layer(data ABOVE base)
target_link_libraries(texelscope_data PUBLIC Imath::Imath)
add_layer(kernels ABOVE data)
add_layer(backend ABOVE kernels)
add_layer(cpu ABOVE backend)
# A texel may be blended by the code for borders in a brick and by the plain code in the whole, and must round alike.
# Without traps, the places of a run are found in vectors.
set_source_files_properties(cpu/filters/HostWarps.cpp PROPERTIES
    COMPILE_OPTIONS "-ffp-contract=off;-fno-trapping-math" SKIP_PRECOMPILE_HEADERS ON)

# Without traps and errno, the loops of FLIP become vectors.
set_source_files_properties(cpu/filters/HostFlip.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-trapping-math;-fno-math-errno" SKIP_PRECOMPILE_HEADERS ON)

# The marches take long to compile, and would hold up a batch.
set_source_files_properties(cpu/drawing/HostRays.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Distances and peaks are the same on both back ends only if neither fuses a product with a sum.
set_source_files_properties(cpu/objects/HostObjects.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(cuda/objects/DeviceObjects.cu PROPERTIES COMPILE_OPTIONS "--fmad=false;--extended-lambda")

# The encoders give the same bits on both back ends, for the same reason.
set_source_files_properties(cpu/blocks/HostBlocks.cpp cpu/blocks/LaneEncoding.cpp PROPERTIES
    COMPILE_OPTIONS -ffp-contract=off SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(cuda/blocks/DeviceBlocks.cu PROPERTIES COMPILE_OPTIONS --fmad=false)

# A picture does not show the last bits of a quotient, and exact ones take a tenth of a ray's instructions. Mixing layers
# needs an exact logarithm near 1.
set_source_files_properties(cuda/drawing/RayCaster.cu PROPERTIES COMPILE_OPTIONS "--use_fast_math;--ftz=false")
set_source_files_properties(cuda/drawing/LayerCaster.cu PROPERTIES COMPILE_OPTIONS "--prec-div=false;--prec-sqrt=false")

if(TEXELSCOPE_CUDA)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS cuda/*.cpp cuda/*.cu)
    list(FILTER sources EXCLUDE REGEX /absent/)
    batch_cuda_sources(sources)
    add_layer(cuda ABOVE backend SOURCES ${sources})
    target_link_libraries(texelscope_cuda PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
    add_layer(cuda ABOVE backend SOURCES cuda/absent/WithoutCuda.cpp)
endif()

add_layer(io ABOVE kernels)
target_link_libraries(texelscope_io PRIVATE ${ASTCENC_LIBRARY} ${BASE64_LIBRARY} BZip2::BZip2 Dcmtk Hdf5 JPEG::JPEG
    nlohmann_json::nlohmann_json Nifti OpenEXR::OpenEXR PkgConfig::Packaged PNG::PNG)

# A plug-in wraps a library that few runs need, and is loaded on first use. A helper is one that runs as a program.
add_custom_target(texelscope_plugins)
function(add_plugin name pattern)
    file(GLOB sources plugins/${pattern})
    if(pattern MATCHES Helper)
        add_executable(texelscope_${name} ${sources})
    else()
        add_library(texelscope_${name} MODULE ${sources})
    endif()
    target_link_libraries(texelscope_${name} PRIVATE ${ARGN})
    add_dependencies(texelscope_plugins texelscope_${name})
    set_target_properties(texelscope_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/texelscope RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/texelscope)
    install(TARGETS texelscope_${name} DESTINATION lib/texelscope)
endfunction()
add_plugin(avif AvifDecoder.cpp PkgConfig::Avif)
add_plugin(http CurlClient.cpp PkgConfig::Curl)
add_plugin(jxl JxlDecoder.cpp PkgConfig::Jxl)
add_plugin(jxr JxrHelper.cpp PkgConfig::Jxr)
add_plugin(ocio OpenColorIo.cpp PkgConfig::Ocio)
add_plugin(vdb vdb/*.cpp ${OPENVDB_LIBRARY} TBB::tbb Imath::Imath)
# OpenVDB includes a Boost that is older than clang 16.
target_compile_options(texelscope_vdb PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-enum-constexpr-conversion>)

add_layer(engine ABOVE cpu cuda io)
add_layer(scene ABOVE engine)
target_link_libraries(texelscope_scene PRIVATE glm::glm)
add_layer(embed ABOVE scene)
foreach(layer data backend cpu io engine scene embed)
    target_precompile_headers(texelscope_${layer} REUSE_FROM texelscope_base)
endforeach()

# The colour maps come from the system's matplotlib.
set(maps ${CMAKE_CURRENT_BINARY_DIR}/generated/ColourMaps.inc)
set(script ${PROJECT_SOURCE_DIR}/resources/colourmaps.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
if(${script} IS_NEWER_THAN ${maps})
    execute_process(COMMAND ${TEXELSCOPE_PYTHON} ${script} ${maps} COMMAND_ERROR_IS_FATAL ANY)
endif()
target_include_directories(texelscope_scene SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# These use Qt, but no widgets.
add_layer(link ABOVE scene)
target_link_libraries(texelscope_link PUBLIC Qt6::Core PRIVATE nlohmann_json::nlohmann_json)
add_layer(display ABOVE engine)
target_link_libraries(texelscope_display PUBLIC Qt6::Gui)
if(TEXELSCOPE_PROGRAM)
    add_layer(view ABOVE display scene)
    target_compile_definitions(texelscope_view PRIVATE TEXELSCOPE_VERSION="${PROJECT_VERSION}")
    target_link_libraries(texelscope_view PRIVATE nlohmann_json::nlohmann_json PkgConfig::WebpMux Qt6::Svg)
    target_precompile_headers(texelscope_view PRIVATE <QtGui> <filesystem> <future> <fmt/format.h>)
endif()
