file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(texelscope ${sources})
target_compile_definitions(texelscope PRIVATE TEXELSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(texelscope PRIVATE texelscope_ui nlohmann_json::nlohmann_json CLI11::CLI11)
# The loader searches libraries in order, and these answer most of its lookups.
target_link_options(texelscope PRIVATE -lc -lstdc++ $<TARGET_FILE:Qt6::Core> $<TARGET_FILE:Qt6::Gui>)
target_precompile_headers(texelscope PRIVATE <filesystem> <fmt/format.h> <nlohmann/json.hpp>)
install(TARGETS texelscope)
