set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TEXELSCOPE_STRICT})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Designated initialisers leave members to their defaults on purpose.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wno-missing-field-initializers>")
# g++ 12 takes the clean-up of a half-built aggregate for a read of its members.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>")
# Wide vectors only pass between functions that are inlined, so their calling convention does not matter.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>")
# In a batched build, g++ takes every source file for a header.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>")
add_compile_definitions(QT_NO_KEYWORDS)  # oneTBB has a member called emit.
include_directories(${PROJECT_SOURCE_DIR})
