file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/*.cpp display/*.cpp data/*.cpp io/*.cpp kernels/*.cpp backend/*.cpp cpu/*.cpp engine/*.cpp link/*.cpp)
add_library(texelscope_core STATIC ${sources})
target_link_libraries(texelscope_core
    PUBLIC fmt::fmt Imath::Imath TBB::tbb Qt6::Gui
    PRIVATE ${ASTCENC_LIBRARY} BZip2::BZip2 Dcmtk Hdf5 JPEG::JPEG nlohmann_json::nlohmann_json Nifti OpenEXR::OpenEXR
            PkgConfig::Packaged PNG::PNG)
target_precompile_headers(texelscope_core PRIVATE
    <algorithm> <filesystem> <functional> <memory> <vector> <fmt/format.h> <tbb/parallel_for.h>)

# A library of its own, because nvcc must not see Qt's flags.
if(TEXELSCOPE_CUDA)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS cuda/*.cpp cuda/*.cu)
    list(FILTER sources EXCLUDE REGEX /absent/)
    add_library(texelscope_cuda OBJECT ${sources})
    target_link_libraries(texelscope_cuda PRIVATE CUDA::cudart_static fmt::fmt ${CMAKE_DL_LIBS})
    target_link_libraries(texelscope_core PRIVATE texelscope_cuda)
else()
    target_sources(texelscope_core PRIVATE cuda/absent/WithoutCuda.cpp)
endif()
