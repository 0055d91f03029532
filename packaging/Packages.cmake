# The parts that only the installers of packaging/build have.

# The notices of what is compiled into the program. The portable bundle adds those of the libraries that it carries.
set(notices ${CMAKE_INSTALL_DOCDIR}/third-party)
foreach(package bootstrap-icons libb64-dev libcli11-dev libfmt-dev libglm-dev libhdf5-dev libimath-dev libtbb-dev
        libxxhash-dev nlohmann-json3-dev python3-matplotlib)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${notices} RENAME ${package}.txt)
endforeach()
install(FILES ${TEXELSCOPE_CUDA_LICENCE} DESTINATION ${notices} RENAME cuda-runtime.txt)
install(FILES ${TEXELSCOPE_CCCL_LICENCE} DESTINATION ${notices} RENAME cuda-cccl.txt)

add_library(jbig SHARED portable/WithoutJbig.cpp)
set_target_properties(jbig PROPERTIES SOVERSION 0)

# Debian asks for these two files, and for a maintainer, who is the author of the last commit.
function(last_commit variable format)
    execute_process(COMMAND git log -1 --format=${format} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                    OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} ${text} PARENT_SCOPE)
endfunction()
last_commit(CPACK_PACKAGE_CONTACT "%an <%ae>")
last_commit(date %aD)
last_commit(commit %h)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/changelog "texelscope (${PROJECT_VERSION}) unstable; urgency=medium

  * Built from commit ${commit}.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
execute_process(COMMAND gzip -9nf ${CMAKE_CURRENT_BINARY_DIR}/changelog COMMAND_ERROR_IS_FATAL ANY)
file(READ ../LICENSE licence)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/copyright
    "${licence}\nThe program also holds work of others, whose terms are in the folder third-party.\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz ${CMAKE_CURRENT_BINARY_DIR}/copyright TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "inspector for GPU textures and volumes")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Texelscope shows images, textures, scans and simulation fields: every slice,
mip and face, a 3D view, exact values, live filters and what the GPU holds.
It runs on CUDA with an NVIDIA driver, and otherwise on the CPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads these by name, so they cannot be computed.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libgl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qt6-wayland, xdg-utils")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
include(CPack)
