find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui OpenGL OpenGLWidgets Svg Widgets)
find_package(BZip2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Imath REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(Packaged REQUIRED IMPORTED_TARGET libexif libisal libwebp libwebpdemux libzstd minizip stb)
find_library(ASTCENC_LIBRARY astcenc REQUIRED)

# Debian's CMake package for NIfTI names files that it does not ship.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
add_library(Nifti UNKNOWN IMPORTED)
set_target_properties(Nifti PROPERTIES IMPORTED_LOCATION ${NIFTI_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${NIFTI_INCLUDE_DIR})

find_path(BOOTSTRAP_ICONS_DIR folder2-open.svg PATHS /usr/share/bootstrap-icons/svg REQUIRED)
