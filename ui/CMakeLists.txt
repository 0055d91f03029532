file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(texelscope_ui STATIC ${sources})
set_target_properties(texelscope_ui PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
file(RELATIVE_PATH docs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DOCDIR})
target_compile_definitions(texelscope_ui PRIVATE TEXELSCOPE_VERSION="${PROJECT_VERSION}" TEXELSCOPE_DOCS="${docs}")
target_link_libraries(texelscope_ui PUBLIC texelscope_view texelscope_link Qt6::Widgets Qt6::OpenGL Qt6::OpenGLWidgets Qt6::Svg
    PRIVATE nlohmann_json::nlohmann_json)
# The window spends its time in Qt and in the core, and compiles in two thirds of the time with less optimisation.
target_compile_options(texelscope_ui PRIVATE -O1)
target_precompile_headers(texelscope_ui PRIVATE <QtWidgets> <filesystem> <future> <fmt/format.h>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB shaders CONFIGURE_DEPENDS ${resources}/shaders/*)
qt_add_resources(texelscope_ui own PREFIX / BASE ${resources} FILES ${shaders} ${resources}/theme.qss ${resources}/texelscope.svg)
set(looks ${PROJECT_SOURCE_DIR}/core/scene/looks)
qt_add_resources(texelscope_ui colouring PREFIX /shaders BASE ${looks} FILES ${looks}/Colouring.glsl)
set(kernels ${PROJECT_SOURCE_DIR}/core/kernels/drawing)
qt_add_resources(texelscope_ui labels PREFIX /shaders BASE ${kernels} FILES ${kernels}/LabelColour.glsl)

# Icons come from the system's packages. The style sheet needs icons in a colour that suits both themes.
set(taken ${CMAKE_CURRENT_BINARY_DIR}/taken)
set(files)
foreach(icon arrow-counterclockwise arrows-fullscreen aspect-ratio bezier2 bounding-box box box-arrow-up broadcast brush camera check2
        eraser eye-fill eye-slash eyedropper layout-three-columns list-ul images paint-bucket search union
        chevron-down chevron-up circle circle-half cursor dash-circle exclamation-diamond exclamation-octagon-fill
        exclamation-triangle-fill folder2-open grid grid-3x3 grid-3x3-gap image info-circle-fill layout-split pause-fill
        play-fill plus-lg repeat rulers save skip-end-fill skip-start-fill square terminal three-dots trash triangle x-lg)
    file(READ ${BOOTSTRAP_ICONS_DIR}/${icon}.svg svg)
    string(REPLACE currentColor "#858d9a" svg "${svg}")
    file(CONFIGURE OUTPUT ${taken}/icons/${icon}.svg CONTENT "${svg}" @ONLY)
    list(APPEND files ${taken}/icons/${icon}.svg)
endforeach()
qt_add_resources(texelscope_ui taken PREFIX / BASE ${taken} FILES ${files})
