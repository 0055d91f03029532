# find_package(texelscope) gives the target texelscope::texelscope, which has texelscope.h.
if(NOT TARGET texelscope::texelscope)
    get_filename_component(texelscope_INCLUDE_DIR ${CMAKE_CURRENT_LIST_DIR}/../../../include ABSOLUTE)
    add_library(texelscope::texelscope INTERFACE IMPORTED)
    set_target_properties(texelscope::texelscope PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES ${texelscope_INCLUDE_DIR} INTERFACE_COMPILE_FEATURES cxx_std_17)
endif()
