file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(texelscope ${sources})
target_compile_definitions(texelscope PRIVATE TEXELSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(texelscope PRIVATE texelscope_ui nlohmann_json::nlohmann_json CLI11::CLI11)
# The loader searches libraries in order, and these answer most of its lookups.
target_link_options(texelscope PRIVATE -lc -lstdc++ $<TARGET_FILE:Qt6::Core> $<TARGET_FILE:Qt6::Gui>)
target_compile_options(texelscope PRIVATE -O1)
target_precompile_headers(texelscope PRIVATE <filesystem> <fmt/format.h> <nlohmann/json.hpp>)
add_dependencies(texelscope texelscope_plugins)
install(TARGETS texelscope)

# The program writes its own manual page and completions, from the tables that its help comes from.
add_custom_command(TARGET texelscope POST_BUILD
    COMMAND texelscope --generate man | gzip -9n >texelscope.1.gz
    COMMAND texelscope --generate bash >texelscope.bash
    COMMAND texelscope --generate zsh >_texelscope
    COMMAND texelscope --generate fish >texelscope.fish)
set(made ${CMAKE_CURRENT_BINARY_DIR})
install(FILES ${made}/texelscope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/texelscope.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME texelscope)
install(FILES ${made}/_texelscope DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${made}/texelscope.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
