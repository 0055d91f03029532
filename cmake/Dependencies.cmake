find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui OpenGL OpenGLWidgets Svg Widgets)
find_package(BZip2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(Imath REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(Packaged REQUIRED IMPORTED_TARGET
    blosc libexif libisal liblz4 liblzf liblzma libopenjp2 libtiff-4 libwebp libwebpdemux libzstd minizip pugixml
    tinygltf)
pkg_check_modules(Avif REQUIRED IMPORTED_TARGET libavif)
pkg_check_modules(Curl REQUIRED IMPORTED_TARGET libcurl>=7.85)
pkg_check_modules(Jxl REQUIRED IMPORTED_TARGET libjxl libjxl_threads)
pkg_check_modules(Jxr REQUIRED IMPORTED_TARGET libjxr)
pkg_check_modules(Ocio REQUIRED IMPORTED_TARGET OpenColorIO)
pkg_check_modules(WebpMux REQUIRED IMPORTED_TARGET libwebpmux libwebp)
pkg_check_modules(Pcre REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(XxHash REQUIRED libxxhash)
find_library(BASE64_LIBRARY libb64.a REQUIRED)
find_library(OPENVDB_LIBRARY openvdb REQUIRED)
find_library(ASTCENC_LIBRARY astcenc REQUIRED)

# Debian's CMake package for NIfTI names files that it does not ship.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
add_library(Nifti UNKNOWN IMPORTED)
set_target_properties(Nifti PROPERTIES IMPORTED_LOCATION ${NIFTI_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${NIFTI_INCLUDE_DIR})

# DCMTK's own package would link all of its 25 libraries.
add_library(Dcmtk INTERFACE)
foreach(name dcmjpeg dcmjpls dcmdata oflog ofstd)
    find_library(DCMTK_${name}_LIBRARY ${name} REQUIRED)
    target_link_libraries(Dcmtk INTERFACE ${DCMTK_${name}_LIBRARY})
endforeach()

# The shared HDF5 loads curl and 30 more libraries at every start, for a network driver that is never used.
# The static one is not position-independent, so the Python module takes the shared one.
pkg_check_modules(HDF5 REQUIRED hdf5-serial)
find_library(HDF5_ARCHIVE libhdf5.a PATHS ${HDF5_LIBRARY_DIRS} REQUIRED)
add_library(Hdf5 INTERFACE)
target_include_directories(Hdf5 SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS})
target_link_libraries(Hdf5 INTERFACE
    $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,${HDF5_LINK_LIBRARIES},${HDF5_ARCHIVE}> sz z ${CMAKE_DL_LIBS})

find_path(BOOTSTRAP_ICONS_DIR folder2-open.svg PATHS /usr/share/bootstrap-icons/svg REQUIRED)
