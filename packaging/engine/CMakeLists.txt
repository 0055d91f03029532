# The compiled Python module, in build/python/texelscope_engine. All of the engine is one library, so that the binding can
# be built by itself for other versions of Python, as pack.py does.
set(package ${PROJECT_BINARY_DIR}/python/texelscope_engine)
add_library(texelscope_embedded SHARED)
target_sources(texelscope_embedded PRIVATE $<TARGET_OBJECTS:texelscope_embed>)
target_link_libraries(texelscope_embedded PRIVATE texelscope_scene)
# Nothing else is exported, so the libraries inside cannot meet those of PyTorch or h5py.
target_link_options(texelscope_embedded PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map -Wl,--as-needed)
set_target_properties(texelscope_embedded PROPERTIES OUTPUT_NAME texelscope-engine LINKER_LANGUAGE CXX
    LIBRARY_OUTPUT_DIRECTORY ${package}/lib)
add_dependencies(texelscope_embedded texelscope_plugins)

file(MAKE_DIRECTORY ${package}/lib)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/lib/texelscope ${package}/lib/texelscope SYMBOLIC)
foreach(name __init__.py _native.pyi py.typed)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/texelscope_engine/${name} ${package}/${name} SYMBOLIC)
endforeach()

set(Python_EXECUTABLE ${TEXELSCOPE_PYTHON})
set(ENGINE_LIBRARY texelscope_embedded)
add_subdirectory(binding)
set_target_properties(texelscope_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
