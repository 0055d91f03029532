cmake_minimum_required(VERSION 3.25)
project(texelscope VERSION 0.1.0 DESCRIPTION "An inspector for GPU textures and volumes" LANGUAGES CXX)

option(TEXELSCOPE_CUDA "Build the CUDA back end" ON)
option(TEXELSCOPE_PROGRAM "Build the program, and not the core alone" ON)
option(TEXELSCOPE_TESTS "Build the tests and benchmarks" ON)
option(TEXELSCOPE_STRICT "Treat compiler warnings as errors" OFF)
set(TEXELSCOPE_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python that has matplotlib, and for the tests SciPy, nibabel and Pillow")

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
if(TEXELSCOPE_CUDA)
    include(cmake/Cuda.cmake)
endif()

add_subdirectory(core)
if(TEXELSCOPE_PROGRAM)
    add_subdirectory(ui)
    add_subdirectory(app)
endif()
if(TEXELSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

# The tests import the Python package from the same place beside the program, whether that is installed or not.
install(DIRECTORY packaging/python DESTINATION ${CMAKE_INSTALL_DATADIR}/texelscope PATTERN __pycache__ EXCLUDE)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR}/texelscope)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/packaging/python ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR}/texelscope/python SYMBOLIC)

# The same goes for the C++ header and its CMake package.
function(install_and_link file folder)
    install(FILES ${file} DESTINATION ${folder})
    get_filename_component(name ${file} NAME)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${file} ${PROJECT_BINARY_DIR}/${folder}/${name} SYMBOLIC)
endfunction()
install_and_link(packaging/cpp/texelscope.h include)
install_and_link(packaging/cpp/texelscope-config.cmake share/cmake/texelscope)

install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples TYPE DOC)
# The window looks for the examples in the same place before it is installed.
file(COPY examples DESTINATION ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DOCDIR})
